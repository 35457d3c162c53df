/* The part of the call graph that is worth drawing. */
#ifndef SELPROF_CLI_FORMATS_GRAPH_GRAPH_H
#define SELPROF_CLI_FORMATS_GRAPH_GRAPH_H

#include "cli/formats/common/view.h"

struct arrow {
    struct edge edge;
    bool indirect;    /* through functions that are left out; the sums are still the callee's */
    double weight_ns; /* the total, or an estimate where recursion leaves none; never shown */
};

struct graph {
    GPtrArray *rows;     /* struct row */
    GPtrArray *arrows;   /* struct arrow, heaviest first */
    unsigned run_count;  /* of the functions that ran, drawn or not */
    enum time_kind time; /* that weighs them */
};

struct graph graph_prune(const struct view *view);
void graph_clear(struct graph *graph);

typedef struct graph Graph; /* g_auto() needs a name of one word */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

#endif
