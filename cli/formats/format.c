#include "cli/formats/format.h"

const struct format formats[] = {
    {"table", ".txt", table_write, .detail = DETAIL_SUMMARY, .holds_notes = true},
    {"tree", NULL, tree_write, .detail = DETAIL_PATHS, .holds_notes = true},
    {"callers", NULL, callers_write, .holds_notes = true},
    {"json", ".json", json_write, .shows_rows_alone = true, .holds_notes = true},
    {"csv", ".csv", csv_write, .shows_rows_alone = true},
    {"callgrind", ".callgrind", callgrind_write, .refuses_groups = true},
    {"folded", ".folded", folded_write, .detail = DETAIL_PATHS},
    {"pprof", ".pprof", pprof_write, .detail = DETAIL_PATHS, .binary = true},
    {"dot", ".dot", dot_write, .detail = DETAIL_PATHS, .refuses_groups = true},
    {"svg", ".svg", svg_write, .detail = DETAIL_PATHS, .refuses_groups = true, .runs_dot = true},
    {"png", ".png", png_write, .detail = DETAIL_PATHS, .refuses_groups = true, .runs_dot = true,
     .binary = true},
    {"html", ".html", html_write, .detail = DETAIL_PATHS, .grouping = GROUP_BY_FIRST_THREADS,
     .holds_notes = true},
    {"trace", ".trace", trace_write, .detail = DETAIL_TIMELINE},
    {0},
};
