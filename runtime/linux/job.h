/* The MPI or Slurm job that this process is part of. */
#ifndef SELPROF_RUNTIME_LINUX_JOB_H
#define SELPROF_RUNTIME_LINUX_JOB_H

#include "runtime/linux/system.h"

#pragma GCC visibility push(hidden)

struct job {
    struct selprof_rank rank;
    char name[64];         /* of the ranks' run; empty if they cannot know one another */
    const char *directory; /* where the launcher started the rank; may be NULL */
    /* Where a later job may get the same name: what tells the two launches apart. Else 0. */
    uint64_t launch_id;
};

/* As the environment was at the first call. All zero outside a job. */
const struct job *selprof_job(void);

#pragma GCC visibility pop

#endif
