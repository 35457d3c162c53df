/* Sending a report to a stream or a file. */
#ifndef SELPROF_CLI_COMMANDS_OUTPUT_H
#define SELPROF_CLI_COMMANDS_OUTPUT_H

#include "cli/formats/common/format.h"

/* Sets the view's width and colour to suit the stream. */
bool output_to_stream(FILE *out, const struct format *format, struct view view, GError **error);

/* To standard output for NULL or "-". A file is replaced only by a whole report. */
bool output_to(const char *path, const struct format *format, struct view view, GError **error);

#endif
