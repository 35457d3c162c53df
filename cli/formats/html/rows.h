/* The figures of the functions in the whole run, a thread or a process, for the page. */
#ifndef SELPROF_CLI_FORMATS_HTML_ROWS_H
#define SELPROF_CLI_FORMATS_HTML_ROWS_H

#include "cli/formats/html/writer.h"

/* The keys of a row's texts and numbers, and the edges of a histogram's bars. */
json_t *rows_describe(const struct writer *writer);

void rows_write(struct writer *writer, const struct aggregate *aggregate);

#endif
