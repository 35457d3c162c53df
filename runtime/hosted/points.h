/* What the runtime knows of a module's standby functions and patch points. It is worked out at the
 * first switch, so a module whose probes all sleep costs nothing. */
#ifndef SELPROF_RUNTIME_HOSTED_POINTS_H
#define SELPROF_RUNTIME_HOSTED_POINTS_H

#include "abi/standby.h"
#include "runtime/hosted/contexts.h"

/* Each standby call is a nest of its own, as any of the calls around it may be off. The other sites
 * have the function's brief calls, and those that loops add. */
struct standby_nest {
    struct selprof_nest nest;
    struct selprof_site sites[3];
};

enum { TIMING_MODES = SELPROF_SWITCH_TRACE - SELPROF_SWITCH_AUTO + 1 };

struct standby_function {
    /* For its present mode. NULL if it has none. */
    const struct standby_nest *nest;
    uint8_t mode;    /* an enum selprof_switch_mode */
    uint8_t wanted;  /* the mode for which its points are to be awake */
    bool is_new;     /* in a survey: see survey.h */
    bool is_changed; /* it is in the list `changed` */
    bool is_coroutine;
    uint8_t described_modes; /* the set of those that it has nests for */
    uint8_t metrics;
    uint16_t frame_kib;        /* the largest of the physical functions that it is in */
    uint32_t until_evaluation; /* calls; 0 outside a survey */
    uint32_t first_step;       /* an index; the others follow from it */
    uint32_t off_count;        /* selprof_switch_count when it last stopped being timed */
    struct {
        uint8_t mode, metrics;
    } chosen; /* while a list of switches is being applied */
    /* In a survey: its cost so far, and its last evaluation with that context's `left_out`. */
    uint64_t spent, evaluated_at, left_out;
    const struct context *evaluator;
    uint64_t cpu_ns, evaluations; /* the process's when it was last read; and how many since */
    struct selprof_switch_record record;
};

struct step {
    struct standby_function *function;
    const struct selprof_point *point;
    uint32_t next_of_function; /* an index; 0 is none */
    uint16_t level;
    uint8_t kind;
    bool is_last;
};

struct standby {
    /* By a point's address, which no other is within 4 bytes of: the index of its first step. */
    uint32_t *by_address;
    uintptr_t lowest_address;
    struct step *steps;

    struct standby_function *functions;
    uint32_t function_count, slot_mask;
    uint32_t *by_id;                  /* an open hash table of indices, plus one */
    struct standby_nest *nests;       /* by mode, whether resumed, and function */
    struct selprof_module counted;    /* has the functions' ids, in their order */
    uint32_t *changed, changed_count; /* the functions whose points may have to be patched */

    uint32_t idle_calls; /* of awake points, while that list has not been empty */

    struct selprof_standby_module *module;
    size_t size;
    struct standby *next_unloaded;
};

static inline const struct step *steps_at(const struct standby *standby, uintptr_t address)
{
    return &standby->steps[standby->by_address[(address - standby->lowest_address) / 4]];
}

/* That of a coroutine's body, from that of its function. */
static inline const struct standby_nest *resumed_nest(const struct standby *standby,
                                                      const struct standby_nest *nest)
{
    return nest + standby->function_count;
}

static inline void *target_of(const int32_t *distance)
{
    return (char *)distance + *distance;
}

#pragma GCC visibility push(hidden)

/* All need the lock. */

/* NULL without memory. */
struct standby *selprof_index_points(struct selprof_standby_module *module);

/* NULL if the module does not have it. */
struct standby_function *selprof_standby_function(const struct standby *standby, uint64_t id);

/* Note that those of the function's points are to be awake that the mode needs. */
void selprof_want_points(struct standby *standby, struct standby_function *function,
                         enum selprof_switch_mode mode);

/* Make the points as they are wanted. Gives 0 or an errno. */
int selprof_patch_points(struct standby *standby);

#pragma GCC visibility pop

#endif
