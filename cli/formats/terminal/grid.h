/* A line for each function: columns of figures, as many as the terminal has room for, and then its
 * name and location. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_GRID_H
#define SELPROF_CLI_FORMATS_TERMINAL_GRID_H

#include "cli/formats/terminal/page.h"

#define GRID_MOST_COLUMNS 30

/* The drop order of a column that is left out only where names would be unreadable. */
#define GRID_LAST_RESORT (GRID_MOST_COLUMNS + 2)

struct grid_column {
    const char *title;
    unsigned drop_order;  /* 1 for the first to be left out on a narrow terminal; 0 for never */
    unsigned least_width; /* if not 0, it shows even when empty, and does not jitter */
};

struct grid_line {
    struct function *function;
    struct figure cells[GRID_MOST_COLUMNS]; /* ASCII */
    enum style styles[GRID_MOST_COLUMNS];
};

struct grid {
    const struct grid_column *columns; /* the last has no title */
    unsigned location_drop_order;
    const char *kept_title; /* of a column that is never left out; may be NULL */

    /* Gets an empty line. */
    void (*fill)(struct page *page, const void *item, struct grid_line *line);
};

/* Writes the titles and a line for each item. A column in which none has a figure is left out. */
void grid_write(struct page *page, const struct grid *grid, const GPtrArray *items);

/* A table shows no more than these: all the built-in ones, and four counters. */
#define GRID_MOST_METRICS 11

/* Gives a column to each of the metrics `names`, as far as they fit. Returns how many. */
unsigned grid_add_metrics(struct grid_column *columns, const GPtrArray *names, const char *prefix);

#endif
