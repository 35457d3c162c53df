/* A row's figures for single calls: the mean, the extremes and what lies between. */
#ifndef SELPROF_CLI_MODEL_DURATIONS_H
#define SELPROF_CLI_MODEL_DURATIONS_H

#include "cli/model/model.h"

/* Derives them from the row's finished sums and its histogram, so that they agree. */
void durations_finish(struct row *row);

#endif
