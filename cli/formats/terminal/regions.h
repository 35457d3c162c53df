/* The work and the wait of the threads in each parallel region. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_REGIONS_H
#define SELPROF_CLI_FORMATS_TERMINAL_REGIONS_H

#include "cli/formats/terminal/grid.h"

/* Its items are the rows that regions_find() returns, the longest first. */
extern const struct grid regions_grid;
extern const char regions_legend[];
GPtrArray *regions_find(const struct page *page);

/* The longest, and at most `most` unless that is 0. Writes nothing if none has run. */
void regions_write(struct page *page, unsigned most);

#endif
