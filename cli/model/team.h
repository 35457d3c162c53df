/* OpenMP: the time that threads spend for another thread's calls, and how evenly they share it. */
#ifndef SELPROF_CLI_MODEL_TEAM_H
#define SELPROF_CLI_MODEL_TEAM_H

#include "cli/model/functions.h"
#include "cli/model/outcome.h"

/* The threads that ran a parallel region. One's work is its time there, less that at barriers. */
struct team {
    uint64_t runs, entries; /* of the region; and by its threads */
    double elapsed_ns;      /* from each run's start until its last thread ended */
    unsigned members;
    double work_ns, min_work_ns, max_work_ns;
    uint32_t max_tid;
};

/* Gives each borrowed node the time of the calls beneath it. */
void team_time_borrowed(const struct profile_stack *stack, struct outcome *outcomes);

/* A table for team_survey(): a region's struct function -> a struct team of one thread. */
GHashTable *team_table_new(void);

/* Adds the regions among the nodes that are `inside`. Then gives the time of starting and ending
 * each team to its caller, as that has no row. */
void team_survey(GHashTable *teams, struct functions *functions, const struct profile_stack *stack,
                 const bool *inside, struct outcome *outcomes, double ns_per_tick);

/* `team` is made if it is NULL. A member that is the sum of a thread in each of several processes
 * counts as so many of their mean. */
void team_add_member(struct team **team, const struct team *member, uint32_t tid,
                     uint64_t processes);

/* How many threads a run had, on average. */
double team_size(const struct team *team);

/* Of all its threads: at barriers, and before and after their own part of a run. */
double team_wait_ns(const struct team *team);

/* By what share of the mean the most work of a thread exceeds it. */
double team_imbalance(const struct team *team);

#endif
