/* One open call of a standby function: see open_calls.h. */
#ifndef SELPROF_RUNTIME_HOSTED_OPEN_CALL_H
#define SELPROF_RUNTIME_HOSTED_OPEN_CALL_H

#include "runtime/hosted/points.h"

enum open_call_flag {
    CALL_IS_TIMED = 1,
    CALL_IS_ORPHANED = 2,
    CALL_HAS_CHECKPOINT = 4, /* which refers to it by its depth, so it stays even if it is ended */
    CALL_HAS_ENDED = 8
};

struct open_call {
    /* Of its entry. While this is NULL a probe holds the place, and a signal handler leaves it and
     * all below it alone. */
    union {
        const struct step *step;
        uint64_t step_word;
    };
    uintptr_t stack_pointer;
    selprof_offset node, caller; /* `node` is 0 if there was no space for one */
    uint32_t flags;
    uint32_t frame_depth; /* the context's, at the latest checkpoint or when it was ended */
};

#pragma GCC visibility push(hidden)

/* How often switches have changed. */
extern uint32_t selprof_switch_count;

#pragma GCC visibility pop

static inline bool has_switched_since(uint32_t switch_count)
{
    return __builtin_expect(
        __atomic_load_n(&selprof_switch_count, __ATOMIC_ACQUIRE) != switch_count, 0);
}

static inline bool is_off_since(const struct step *step, uint32_t switch_count)
{
    return (int32_t)(step->function->off_count - switch_count) > 0;
}

#endif
