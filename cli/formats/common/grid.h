/* A line for each function: columns of figures, as many as the terminal has room for, and then its
 * name and place. */
#ifndef SELPROF_CLI_FORMATS_COMMON_GRID_H
#define SELPROF_CLI_FORMATS_COMMON_GRID_H

#include "cli/formats/common/page.h"

#define GRID_MOST_COLUMNS 26

/* A column that gives way only where names would be unreadable. */
#define GRID_LAST_RESORT (GRID_MOST_COLUMNS + 2)

struct grid_column {
    const char *title;
    unsigned gives_way;   /* 1 for the first to be left out for want of room; 0 for never */
    unsigned least_width; /* keeps it, and keeps it still, while its figures change */
};

struct grid_line {
    struct function *function;
    struct figure cells[GRID_MOST_COLUMNS]; /* ASCII */
    enum style styles[GRID_MOST_COLUMNS];
};

struct grid {
    const struct grid_column *columns; /* the last has no title */
    unsigned place_gives_way;
    const char *kept_title; /* of a column that must not give way; may be NULL */

    /* Gets an empty line. */
    void (*fill)(struct page *page, const void *item, struct grid_line *line);
};

/* Writes the titles and a line for each item. A column in which none has a figure is left out. */
void grid_write(struct page *page, const struct grid *grid, const GPtrArray *items);

#endif
