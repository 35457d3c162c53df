/* What only firmware tells: which tasks and handlers had the processor, and where it stopped. */
#ifndef SELPROF_CLI_MODEL_BOARD_H
#define SELPROF_CLI_MODEL_BOARD_H

#include "cli/model/model.h"

/* Names are interned. */
struct board_task {
    const char *name;
    double cpu_ns;
    bool is_unprivileged;
};

struct board_turn {
    const char *name;
    uint64_t start_ns, end_ns;
};

/* A task or handler that was at work when the board stopped. */
struct board_stop {
    const char *name;
    GPtrArray *open; /* struct function, outermost first */
};

struct board {
    GArray *tasks; /* struct board_task, the busiest first; those of one name are one */

    /* These are of the last profile alone. */
    GArray *turns;  /* struct board_turn, in order; only for a timeline */
    GArray *stops;  /* struct board_stop: the one that ran, and then what it had interrupted */
    unsigned fault; /* the exception's number; 0 for a debugger */
};

struct merge;

struct board *board_new(void);
void board_free(struct board *board);

/* Does nothing for a process. */
void board_add(const struct merge *merge);

#endif
