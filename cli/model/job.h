/* One launch of mpirun or srun: which of its ranks have left a profile. */
#ifndef SELPROF_CLI_MODEL_JOB_H
#define SELPROF_CLI_MODEL_JOB_H

#include "cli/model/spread.h"

struct job {
    uint64_t id;
    unsigned number;     /* from 1, in the order of reading */
    uint64_t rank_count; /* as launched */
    bool has_count;      /* otherwise that is a lower bound */
    GHashTable *ranks;   /* the numbers of those that have a profile */
    GHashTable *hosts;   /* their interned names */
    struct cohort cohort;
};

struct rank_run {
    uint32_t first, last;
};

struct job *job_new(uint64_t id, unsigned number);
void job_free(struct job *job);
void job_add(struct job *job, const struct selprof_header *header);

/* The ranks without a profile, as rising struct rank_run. */
GArray *job_missing_ranks(const struct job *job);

#endif
