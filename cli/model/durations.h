/* A row's figures for single calls: the mean, the extremes and what lies between. */
#ifndef SELPROF_CLI_MODEL_DURATIONS_H
#define SELPROF_CLI_MODEL_DURATIONS_H

#include "cli/model/model.h"

/* The durations are of at least one call. */
void durations_add(struct row *row, const struct profile_durations *durations, double ns_per_tick);

/* Derives them from the row's finished sums and its histogram, so that they agree. */
void durations_finish(struct row *row);

#endif
