/* Single calls in time: the latest ones of traced functions, and those that are still open. */
#ifndef SELPROF_CLI_MODEL_TIMELINE_H
#define SELPROF_CLI_MODEL_TIMELINE_H

#include "cli/model/model.h"

struct timed_call {
    struct function *function;
    uint64_t start_ns, end_ns; /* since 1970, which all processes share */
    bool open;                 /* it ends where its profile does */
    bool traced;               /* an open call is known even if its function is not traced */
};

/* One thread's or fiber's calls. They nest, and each comes after those that it lies within. */
struct track {
    char *program;
    char *thread_name; /* NULL for an ended thread whose record another has taken over */
    struct process_identity where;
    uint32_t tid;
    bool fiber;    /* `tid` is that of the thread that first ran it */
    bool overrun;  /* earlier calls have been overwritten */
    GArray *calls; /* struct timed_call; never empty */
};

struct merge;
struct profile_thread;

void timeline_add_thread(const struct merge *merge, const struct profile_thread *thread);

/* Tells the track's process from all others, at every reading. The caller frees it. */
char *track_process(const struct track *track);
void track_free(struct track *track);

#endif
