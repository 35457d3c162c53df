#include "cli/formats/formats.h"

/* A row names the `struct format` that a file in one of the folders here defines. Options, help,
 * completion and the build all follow from that. */
/* clang-format off */
#define REPORT_FORMATS(ROW) \
    ROW(table_format) \
    ROW(tree_format) \
    ROW(callers_format) \
    ROW(source_format) \
    ROW(slowest_format) \
    ROW(json_format) \
    ROW(csv_format) \
    ROW(callgrind_format) \
    ROW(folded_format) \
    ROW(pprof_format) \
    ROW(dot_format) \
    ROW(svg_format) \
    ROW(png_format) \
    ROW(html_format) \
    ROW(trace_format)

#define DIFF_FORMATS(ROW) \
    ROW(changes_table_format) \
    ROW(changes_json_format) \
    ROW(changes_markdown_format)
/* clang-format on */

#define DECLARATION(variable) extern const struct format variable;
#define ADDRESS(variable) &(variable),

REPORT_FORMATS(DECLARATION)
DIFF_FORMATS(DECLARATION)

const struct format *const report_formats[] = {REPORT_FORMATS(ADDRESS) NULL};
const struct format *const diff_formats[] = {DIFF_FORMATS(ADDRESS) NULL};
