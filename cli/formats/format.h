/* The formats of a report. A new one is a file in this folder and a row in format.c. */
#ifndef SELPROF_CLI_FORMATS_FORMAT_H
#define SELPROF_CLI_FORMATS_FORMAT_H

#include <stdio.h>

#include "cli/base/failure.h"
#include "cli/formats/common/view.h"

/* The caller looks for write errors on the stream. */
typedef bool format_writer(FILE *out, const struct view *view, GError **error);

struct format {
    const char *name;
    const char *extension; /* that implies it; may be NULL */
    format_writer *write;
    enum detail detail;
    enum grouping grouping; /* unless --by gives one */
    bool refuses_groups;
    bool shows_rows_alone; /* of a group, nothing but view_rows() and the edges between them */
    bool holds_notes;      /* otherwise they go to standard error */
    bool binary;
    bool runs_dot;
};

/* The first is the default, and the last has no name. */
extern const struct format formats[];

format_writer table_write, tree_write, callers_write, json_write, csv_write, callgrind_write,
    folded_write, pprof_write, dot_write, svg_write, png_write, html_write, trace_write;

#endif
