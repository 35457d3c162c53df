#include "cli/import/writer.h"

#include "cli/base/text.h"
#include "selection/selection.h"

/* A rule cannot ask whether a header is a system header, so these stand in. */
static const char *const system_folders[] = {"/usr/include/", "/usr/local/include/", "include/c++/",
                                             "lib/gcc/*/include/"};

struct span {
    const struct filter_entry *first, *end;
};

struct writer {
    const Filter *filter;
    GString *text;
    size_t rule_count;
    bool reaches_system_headers;
    const char *options; /* of the rules being written; may be NULL */
};

static bool matches_all(const struct filter_entry *entry)
{
    return g_str_equal(entry->glob, "*");
}

/* The entries that have an effect. They start at the last one that matches everything, or at the
 * first inclusion after it. */
static struct span deciding_entries(const GArray *entries)
{
    const struct filter_entry *end = &g_array_index(entries, struct filter_entry, entries->len);
    const struct filter_entry *first = end - 1;
    while (!matches_all(first))
        first--;
    while (first < end && first->excludes)
        first++;
    return (struct span){first, end};
}

static bool is_within_limits(const struct writer *writer)
{
    return writer->rule_count <= SELECTION_MAX_RULES &&
           writer->text->len <= SELECTION_MAX_FILE_BYTES;
}

static void write_rule(struct writer *writer, bool excludes, const char *name, const char *file)
{
    if (!is_within_limits(writer))
        return;
    if (excludes)
        g_string_append_c(writer->text, '!');
    g_string_append(writer->text, name);
    if (!g_str_equal(file, "*")) {
        g_string_append(g_string_append(writer->text, " in "), file);
        writer->reaches_system_headers |= !excludes;
    }
    if (writer->options)
        g_string_append(writer->text, writer->options);
    g_string_append_c(writer->text, '\n');
    writer->reaches_system_headers |= !excludes && *name != '*' && *name != '?';
    writer->rule_count++;
}

static void write_names(struct writer *writer, struct span names, const char *file)
{
    for (const struct filter_entry *name = names.first; name < names.end; name++)
        write_rule(writer, name->excludes, name->glob, file);
}

/* The list's inclusions, which come first, if the entry matches all; or else the entry alone. */
static struct span narrowed(struct span list, const struct filter_entry *entry)
{
    if (!matches_all(entry))
        return (struct span){entry, entry + 1};
    while (list.end[-1].excludes)
        list.end--;
    return list;
}

static void write_loops(struct writer *writer, struct span names, struct span files)
{
    const GArray *all = writer->filter->loops;
    writer->options = " inside";
    for (guint index = 0; index < all->len && is_within_limits(writer); index++) {
        const struct filter_loops *loops = &g_array_index(all, struct filter_loops, index);
        const struct filter_entry name = {.glob = loops->name}, file = {.glob = loops->file};
        struct span wanted = narrowed(files, &file);
        for (; wanted.first < wanted.end && is_within_limits(writer); wanted.first++)
            write_names(writer, narrowed(names, &name), wanted.first->glob);
    }
    writer->options = NULL;
}

/* A selection has one list where a filter has two. So each included file gets the whole list of
 * names, except for the exclusions at its end: those hold in every file, and are written once. */
static const struct filter_entry *write_rules(struct writer *writer, struct span names,
                                              struct span files)
{
    struct span last_exclusions = {names.end, names.end};
    while (last_exclusions.first[-1].excludes)
        last_exclusions.first--;
    names.end = last_exclusions.first;

    const struct filter_entry *file = files.first;
    const struct filter_entry *last_inclusion =
        narrowed(files, &(struct filter_entry){.glob = "*"}).end - 1;
    for (; file < files.end && is_within_limits(writer); file++) {
        if (file->excludes)
            write_rule(writer, true, "*", file->glob);
        else
            write_names(writer, names, file->glob);
        if (file == last_inclusion)
            write_loops(writer, names, files);
    }
    write_names(writer, last_exclusions, "*");
    return file - 1;
}

static void write_preface(struct writer *writer, bool includes_any_name)
{
    const Filter *filter = writer->filter;
    const char *tool = foreign_tool_name(filter->tool);
    g_autofree char *path = text_printable(filter->path);
    g_string_append_printf(
        writer->text,
        "# Imported by selprof from the %s file %s.\n"
        "# %s matches C++ functions with their return types and parameters, and a "
        "rule by\n# their names. `selprof check` shows what each rule selects.\n",
        tool, path, tool);
    if (filter->tool == FOREIGN_TAU)
        g_string_append(writer->text, "# Unlike TAU, rules also select functions in headers.\n");
    else if (includes_any_name)
        g_string_append(writer->text,
                        "# Unlike Score-P, `*` also selects inline functions and lambdas.\n");
    if (filter->remarks->len)
        g_string_append(g_string_append_c(writer->text, '\n'), filter->remarks->str);
    g_string_append_c(writer->text, '\n');
}

static void write_system_folders(struct writer *writer)
{
    g_string_append_printf(writer->text,
                           "\n# %s leaves system headers alone. Add any -isystem folder here.\n",
                           foreign_tool_name(writer->filter->tool));
    for (size_t index = 0; index < G_N_ELEMENTS(system_folders); index++)
        write_rule(writer, true, "*", system_folders[index]);
}

char *writer_write(const Filter *filter, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct writer writer = {.filter = filter, .text = text};
    struct span names = deciding_entries(filter->names), files = deciding_entries(filter->files);
    bool selects = names.first < names.end && files.first < files.end;
    write_preface(&writer, selects && matches_all(names.first));

    unsigned line = 0;
    if (selects)
        line = write_rules(&writer, names, files)->line;
    else
        g_string_append(text, "# No function is selected.\n");
    if (writer.reaches_system_headers)
        write_system_folders(&writer);
    if (is_within_limits(&writer))
        return g_string_free(g_steal_pointer(&text), FALSE);
    fail(error,
         "%s:%u: with a rule for each name in each file, the selection would have over %d rules "
         "or %d MiB; use wildcards to merge some patterns",
         filter->path, line ? line : filter->line, SELECTION_MAX_RULES,
         SELECTION_MAX_FILE_BYTES >> 20);
    return NULL;
}
