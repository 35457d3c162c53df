/* Throttling: which calls of an `auto` function are clocked. All are, until it proves both short
 * and hot. From then on a random few are, for its percentiles, and the sampler times the others.
 * Once such calls have become rare, all are clocked again, and the sampler is not needed. */
#ifndef SELPROF_RUNTIME_HOSTED_THROTTLE_H
#define SELPROF_RUNTIME_HOSTED_THROTTLE_H

#include "runtime/hosted/attachments.h"

#pragma GCC visibility push(hidden)

/* In costs of one clocked call. A longer call is worth clocking. */
enum { SHORT_CALL = 200 };

static inline uint64_t cost_in_ticks(uint64_t clocked_calls)
{
    return selprof_profile->clocked_cost * clocked_calls >> SELPROF_FRACTION_BITS;
}

static inline uint32_t next_random(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    return *state ^= *state << 5;
}

/* Give the path what the sampler needs to time its calls. */
static inline bool selprof_prepare_sampling(struct path *path)
{
    return selprof_attach(path, SELPROF_ATTACHED_SAMPLES, sizeof(struct samples));
}

/* A clocked call has ended. */
void selprof_throttle(struct selprof_node *node, uint64_t ticks, uint64_t self);

/* Let some of the next calls of a hot function's node go unclocked. */
void selprof_skip_clocking(struct context *context, struct selprof_node *node, struct path *path);

/* Spread over more ticks than these, so many hot calls are cheaper to clock than to sample. */
uint64_t selprof_quiet_time(uint64_t hot_calls);

/* Clock all calls of a context that no thread runs on, as at the start of a process. */
void selprof_stop_throttling(struct context *context);

void selprof_end_rest(struct context *context);

/* A probe of the context's owner has reached the runtime, and has changed nothing yet. */
static inline void end_rest(struct context *context)
{
    if (__atomic_load_n(&context->sampling, __ATOMIC_RELAXED) == SAMPLING_RESTING)
        selprof_end_rest(context);
}

#pragma GCC visibility pop

#endif
