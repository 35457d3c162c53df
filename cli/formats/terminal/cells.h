/* A function's figures as people read them, with their marks, in the terminal and on the page. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_CELLS_H
#define SELPROF_CLI_FORMATS_TERMINAL_CELLS_H

#include "cli/formats/terminal/page.h"

enum cell {
    /* Those before CELL_CALLS are in the view's kind of time. */
    CELL_TOTAL,
    CELL_TOTAL_SHARE,
    CELL_TOTAL_ERROR,
    CELL_SELF,
    CELL_SELF_SHARE,
    CELL_SELF_ERROR,

    CELL_CALLS,
    CELL_UNWOUND,
    CELL_OPEN,
    CELL_MEAN,
    CELL_STDDEV,
    CELL_P50,
    CELL_P90,
    CELL_P99,
    CELL_MAX,
    CELL_MAX_RUNNING,
    CELL_SIGNS,
    CELLS
};

struct figure cell_of_row(struct page *page, const struct row *row, enum cell cell);

/* An edge or a call path has only the times, their shares, the calls and the signs. */
struct figure cell_of_sums(struct page *page, const struct sums *sums, enum cell cell);

#endif
