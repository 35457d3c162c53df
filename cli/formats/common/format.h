/* An output format. A new one is a file that defines a `struct format`, and a row in formats.c. */
#ifndef SELPROF_CLI_FORMATS_COMMON_FORMAT_H
#define SELPROF_CLI_FORMATS_COMMON_FORMAT_H

#include <stdio.h>

#include "cli/base/failure.h"
#include "cli/formats/common/view.h"

/* The caller looks for write errors on the stream. */
typedef bool format_writer(FILE *out, const struct view *view, GError **error);

struct format {
    const char *name;
    const char *extension; /* of an output file that implies this format; may be NULL */
    format_writer *write;
    enum detail detail;
    enum grouping grouping; /* unless --by gives one */
    bool refuses_groups;
    bool shows_rows_alone; /* of a group, nothing but query_rows() and the edges between them */
    bool holds_notes;      /* otherwise they go to standard error */
    bool binary;
    bool runs_dot;
};

#endif
