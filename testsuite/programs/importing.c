/* Seeded properties of `selprof import`. It writes the file `filter` in the working folder.
 *
 *     importing scorep SEED, importing tau SEED
 *         the imported selection decides as a direct reading of the tool's grammar does
 *     importing noise SEED
 *         any text either has a fault with a line, or becomes a selection that parses */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/import/readers.h"
#include "cli/import/writer.h"
#include "selection/selection.h"
#include "testsuite/programs/random.h"

#define ROUNDS 250
#define MOST_ENTRIES 9
#define PICK(array) ((array)[random_below(&generator, COUNT_OF(array))])

static struct random generator;

/* Each function as selprof, the linker, Score-P and TAU spell it. */
static const struct function {
    const char *name, *symbol, *scorep, *tau;
    bool fortran;
} functions[] = {
    {"main", "main", "main", "int main(int, char **) C", false},
    {"step1", "step1", "step1", "void step1(void) C", false},
    {"step2", "step2", "step2", "char *step2(int) C", false},
    {"step_all", "step_all", "step_all", "void step_all(double *) C", false},
    {"time", "time", "time", "long time(long *) C", false},
    {"solve(int)", "_Z5solvei", "void solve(int)", "void solve(int)", false},
    {"solve(int, double)", "_Z5solveid", "void solve(int, double)", "void solve(int, double)",
     false},
    {"Grid::Grid(int)", "_ZN4GridC2Ei", "Grid::Grid(int)", "Grid &Grid::Grid(int)", false},
    {"Grid::size() const", "_ZNK4Grid4sizeEv", "int Grid::size() const", "int Grid::size() const",
     false},
    {"Grid::operator[](int)", "_ZN4GridixEi", "double& Grid::operator[](int)",
     "double &Grid::operator[](int)", false},
    {"load(char const*)", "_Z4loadPKc", "bool load(const char*)", "bool load(const char *)", false},
    {"Vec<int>::push(int)", "_ZN3VecIiE4pushEi", "void Vec<T>::push(T) [with T = int]",
     "void Vec<T>::push(T)", false},
    {"ocean::mix", "__ocean_MOD_mix", "ocean::mix", "OCEAN::MIX", true},
};

static const char *const files[] = {
    "/src/a.c",      "/home/src/a.c",    "/home/src/b.c",        "/home/src/net/b1.cc",
    "/home/lib/a.c", "/home/my lib/c.c", "/home/lib/data.c.f90", "/usr/include/b.h",
};

static const char *const scorep_names[] = {
    "*",
    "main",
    "step?",
    "step[12]",
    "step[!1]*",
    "step[[:digit:]]",
    "step*",
    "time",
    "*solve*",
    "*solve(*",
    "void\\ solve(int)",
    "void?solve(int,?double)",
    "solve(int)",
    "*Grid::*",
    "Grid::size",
    "Grid::Grid(int)",
    "int\\ Grid::size()\\ const",
    "*operator\\[\\]*",
    "*operator[]*",
    "*\\ load(const\\ char\\*)",
    "*Vec<T>::push*",
    "ocean::*",
    "ocean::mix",
    "_Z5solvei",
    "step1.part.0",
};
static const char *const scorep_symbols[] = {
    "*",       "step1",           "step[2-9]",    "_Z5solvei",     "_Z5solve*",
    "*solve*", "*4Grid*",         "_ZN4GridC2Ei", "*ZNK*",         "?Z4load*",
    "_?N*",    "__ocean_MOD_mix", "*_MOD_mix",    "__ocean_MOD_*", "*PKc",
};
static const char *const scorep_files[] = {
    "*",   "*/src/*", "*.c",    "*/a.c",        "*a.c",   "/src/*", "/home/*/[ab].c", "*/b[!.]*",
    "a.c", "src/*",   "*/lib/", "*/my\\ lib/*", "*.[ch]", "/*",     "*/net/../a.c",   "?home/lib/*",
};
static const char *const tau_names[] = {
    "\"#\"",
    "int main(int, char **) C",
    "void step1(void) C",
    "char *step2(int) C",
    "\"#step#\"",
    "\"#step?(#\"",
    "\"# solve(#\"",
    "#step#",
    "long time#",
    "void solve(int)",
    "void solve(#)",
    "solve(int)",
    "void solve(int, double)",
    "\"#Grid::#\"",
    "int Grid::size() const",
    "Grid::size",
    "double &Grid::operator[](int)",
    "bool load(const char *)",
    "void Vec<T>::push(T)",
    "OCEAN::MIX",
    "OCEAN::#",
    "step*",
};
static const char *const tau_files[] = {
    "*",           "a.c",     "?.c",    "*.cc",       "*a.c", "b?.cc",
    "/home/src/*", "*/src/*", "*/lib/", "*/my lib/*", "#a.c",
};

struct entry {
    const char *pattern;
    bool on_files, excludes, mangled;
};

static struct entry add_scorep_entry(GString *text, bool on_files)
{
    struct entry entry = {.on_files = on_files, .excludes = random_below(&generator, 2)};
    entry.mangled = !on_files && !random_below(&generator, 3);
    entry.pattern = on_files        ? PICK(scorep_files)
                    : entry.mangled ? PICK(scorep_symbols)
                                    : PICK(scorep_names);
    const char *block = on_files ? "SCOREP_FILE_NAMES" : "SCOREP_REGION_NAMES";
    g_string_append_printf(text, "%s_BEGIN\n %s%s\n  %s # why\n%s_END\n", block,
                           entry.excludes ? "EXCLUDE" : "INCLUDE", entry.mangled ? " MANGLED" : "",
                           entry.pattern, block);
    return entry;
}

static struct entry add_tau_entry(GString *text, bool on_files)
{
    struct entry entry = {.on_files = on_files, .excludes = random_below(&generator, 2)};
    entry.pattern = on_files ? PICK(tau_files) : PICK(tau_names);
    g_autofree char *list =
        g_strconcat(on_files ? "FILE_" : "", entry.excludes ? "EX" : "IN", "CLUDE_LIST", NULL);
    g_string_append_printf(text, "BEGIN_%s\n%s\nEND_%s\n", list, entry.pattern, list);
    return entry;
}

static bool scorep_selects(const struct entry *entry, const struct function *function,
                           const char *file)
{
    bool excluded[2] = {false, false};
    for (; entry->pattern; entry++) {
        const char *name = entry->mangled ? function->symbol : function->scorep;
        if (fnmatch(entry->pattern, entry->on_files ? file : name, 0) == 0)
            excluded[entry->on_files] = entry->excludes;
    }
    return !excluded[0] && !excluded[1];
}

static bool tau_matches(const char *pattern, const char *text, char run)
{
    if (*pattern == '"')
        return tau_matches(pattern + 1, text, run);
    if (*pattern == run)
        return tau_matches(pattern + 1, text, run) ||
               (*text && tau_matches(pattern, text + 1, run));
    if (!*pattern || !*text)
        return *pattern == *text;
    return (*pattern == '?' || *pattern == *text) && tau_matches(pattern + 1, text + 1, run);
}

static bool tau_selects(const struct entry *entry, const struct function *function,
                        const char *file)
{
    bool listed[2] = {false, false}, included[2] = {false, false};
    for (; entry->pattern; entry++) {
        if (*entry->pattern == '#')
            continue;
        const char *path = strchr(entry->pattern, '/') ? file : strrchr(file, '/') + 1;
        bool matches = entry->on_files ? tau_matches(entry->pattern, path, '*')
                                       : tau_matches(entry->pattern, function->tau, '#');
        if (matches && entry->excludes)
            return false;
        listed[entry->on_files] |= !entry->excludes;
        included[entry->on_files] |= matches;
    }
    return listed[0] == included[0] && listed[1] == included[1];
}

G_GNUC_NORETURN static void refute(const char *text, const char *outcome)
{
    fprintf(stderr, "%s\ngives\n%s\n", text, outcome);
    _Exit(1);
}

/* NULL for a fault that names its line. */
static struct selection *import(const char *text)
{
    g_autoptr(GError) error = NULL;
    remove("filter"); /* or GLib would wait for the disk */
    g_file_set_contents("filter", text, -1, NULL);
    g_autoptr(Filter) filter = readers_read("filter", &error);
    g_autofree char *rules = filter ? writer_write(filter, &error) : NULL;
    if (!rules) {
        if (!g_regex_match_simple("^filter:[1-9][0-9]*: ", error->message, G_REGEX_RAW, 0))
            refute(text, error->message);
        return NULL;
    }
    char *message;
    struct selection *selection = selection_parse("imported", rules, strlen(rules), &message);
    if (!selection)
        refute(text, message);
    return selection;
}

static unsigned compare(bool tau)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct entry entries[MOST_ENTRIES + 1] = {0};
    for (size_t i = 0, count = 1 + random_below(&generator, MOST_ENTRIES); i < count; i++)
        entries[i] = (tau ? add_tau_entry : add_scorep_entry)(text, !random_below(&generator, 3));
    struct selection *selection = import(text->str);
    if (!selection)
        refute(text->str, "a fault");

    unsigned cases = 0;
    for (; cases < COUNT_OF(functions) * COUNT_OF(files); cases++) {
        const struct function *function = &functions[cases / COUNT_OF(files)];
        const char *file = files[cases % COUNT_OF(files)];
        struct selection_function facts = {.name = function->name,
                                           .symbol = function->symbol,
                                           .file = file,
                                           .fortran = function->fortran,
                                           .in_system_header = starts_with(file, "/usr/")};
        const struct selection_rule *rule = selection_match(selection, &facts);
        bool wanted = !facts.in_system_header &&
                      (tau ? tau_selects : scorep_selects)(entries, function, file);
        if (wanted != (rule && !rule->excludes))
            refute(text->str, g_strdup_printf("%s\nwhich is wrong about %s in %s",
                                              selection_text(selection), function->name, file));
    }
    selection_free(selection);
    return cases;
}

static unsigned try_noise(void)
{
    static const char *const openings[] = {
        "SCOREP_REGION_NAMES_BEGIN EXCLUDE * INCLUDE ",
        "SCOREP_REGION_NAMES_BEGIN EXCLUDE MANGLED ",
        "SCOREP_FILE_NAMES_BEGIN EXCLUDE * INCLUDE ",
        "BEGIN_INCLUDE_LIST\n",
        "BEGIN_FILE_EXCLUDE_LIST\n",
        "BEGIN_FILE_INCLUDE_LIST\ntime\nEND_FILE_INCLUDE_LIST\nBEGIN_INCLUDE_LIST\n",
    };
    static const char *const pieces[] = {
        "a",  "B", "in", "time", "void",   "operator", "_Z",   "_MOD_",  " [with ",   "::", "*",
        "*",  "?", "#",  " ",    " ",      "\\ ",      "\\",   "\n",     "\r",        "(",  ")",
        "()", "<", ">",  "[",    "]",      "[ab]",     "!",    "\"",     "'",         ",",  "/",
        ".",  "~", "&",  "+",    "\u2026", "\xFF",     "\x7F", "\u00A0", " INCLUDE ", " C",
    };
    g_autoptr(GString) text = g_string_new(PICK(openings));
    for (size_t count = random_below(&generator, 12); count; count--)
        g_string_append(text, PICK(pieces));
    struct selection *selection = import(text->str);
    for (size_t i = 0; selection && i < selection_rule_count(selection); i++)
        if (selection_rule_at(selection, i)->mode != SELECTION_AUTO)
            refute(text->str, "a rule with an option");
    unsigned cases = selection != NULL;
    selection_free(selection);
    return cases;
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    generator.state = strtoull(arguments[2], NULL, 10);
    bool noise = g_str_equal(arguments[1], "noise");
    unsigned cases = 0;
    for (unsigned round = 0; round < (noise ? 10 * ROUNDS : ROUNDS); round++)
        cases += noise ? try_noise() : compare(g_str_equal(arguments[1], "tau"));
    printf("%u cases, 0 counterexamples\n", cases);
    return 0;
}
