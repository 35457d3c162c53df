#include "plugin/select/dependency.h"

#include "plugin/select/choice.h"
#include "plugin/select/relevance.h"

namespace
{

void print_line_marker(const char *file)
{
    pp_file_change(linemap_check_ordinary(linemap_add(line_table, LC_RENAME, 0, file, 0)));
}

void (*usual_file_change)(cpp_reader *, const line_map_ordinary *);

/* There is no map once the main file has been left. */
void on_file_change(cpp_reader *reader, const line_map_ordinary *map)
{
    usual_file_change(reader, map);
    if (map)
        return;
    line_table->depth++;
    print_line_marker(xasprintf("<selprof-%016" PRIx64 ">", digest_of_relevant_rules()));
    line_table->depth--;
}

/* A compiler cache knows a compilation by the output of -E, and by the files that the line markers
 * in it name. So the selection's file is named, and the output ends with a digest of the rules that
 * matter to it. The cache then sees an edit of those even if the flags are old. */
void show_in_preprocessed_text(const char *current)
{
    print_line_marker(selection_path());
    print_line_marker(current);
    usual_file_change = cpp_get_callbacks(parse_in)->file_change;
    cpp_get_callbacks(parse_in)->file_change = on_file_change;
}

} // namespace

void note_dependency(const char *entered)
{
    if (!&parse_in || !parse_in)
        return;
    /* The main file is a dependency by the time of the first call, and must stay the first one. */
    static bool is_listed;
    if (!is_listed && cpp_get_deps(parse_in))
        deps_add_dep(cpp_get_deps(parse_in), selection_path());
    is_listed = true;

    /* The text goes into <built-in>, where it moves no line of the program. That name may be
     * translated. */
    static bool is_shown;
    if (!is_shown && flag_preprocess_only && !flag_no_output && entered[0] == '<') {
        is_shown = true;
        show_in_preprocessed_text(entered);
    }
}
