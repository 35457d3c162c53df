/* The records of abi/profile.h, as runtime/port.h wants them. */
#ifndef SELPROF_RUNTIME_HOSTED_RECORDS_H
#define SELPROF_RUNTIME_HOSTED_RECORDS_H

#include "runtime/hosted/contexts.h"

/* The structs here add the runtime's own state to a record, behind what a reader sees. */
struct path {
    struct selprof_path recorded;
    selprof_offset histogram;
    uint32_t context_id; /* see id_of() */
    uint16_t site_flags;
    uint16_t unclocked_before; /* calls that passed since the last clocked one */
    uint8_t check_credit;      /* it has waited briefly, so its gaps are checked: see waits.h */
    uint8_t nested;            /* clocked calls within the outermost one, in a recursion */
    bool throttled;            /* its calls may go unclocked */
    bool inherited;            /* it may have calls open from before a fork */
};

struct samples {
    struct selprof_samples recorded;
    uint64_t seen_calls, seen_since, seen_at; /* the node's count, and when the sampler saw it */
};

enum { CALLS_PER_EVALUATION = 128 }; /* see throttle.h */

/* The time against which calls are frequent. On a busy server a child mostly waits for a processor,
 * and with a large selection its clocked calls are too dear to be spread over that time. */
static inline uint64_t throttle_clock(const struct context *context)
{
    return port_clock() - selprof_profile->idle - (context->has_huge_pages ? context->waited : 0);
}

struct histogram {
    struct selprof_histogram recorded;
    uint16_t skip; /* the mean number of calls between clocked ones; 0 unless throttled */
    uint16_t until_evaluation;
    uint32_t evaluations;
    uint32_t recent_unclocked;
    uint64_t evaluated_at, recent_ticks;
    uint64_t ordinary; /* a call of up to so many ticks is not among the slowest */
    /* What follows two of its attachments, and the function's dictionary of values.c; or 0. */
    selprof_offset slowest, values, dictionary;
    /* The latest outermost call that has waited, and its context's `waited` before that. */
    uint32_t waiting_call;
    uint64_t waited_before;
    selprof_offset open_values; /* 0, or SELPROF_SLOWEST of struct open_value */
};

/* The value of an open call: see open_values.h. Nothing frees one, since a probe has no time to: a
 * frame's depth and start tell whose it is. */
struct open_value {
    uint64_t start, number;
    uint32_t depth;
    bool is_text;
    char text[SELPROF_MAX_TEXT];
};

/* Tells the contexts of a profile apart, with no arithmetic in a probe. */
static inline uint32_t id_of(const struct context *context)
{
    return (uint32_t)address_of(context);
}

static inline struct histogram *histogram_of(const struct path *path)
{
    return at(path->histogram);
}

/* NULL if the call of that frame got no place, or has lost it. */
static inline struct open_value *held_value(const struct path *path, uint32_t depth, uint64_t start)
{
    selprof_offset first = histogram_of(path)->open_values;
    for (unsigned index = 0; first && index < SELPROF_SLOWEST; index++) {
        struct open_value *open = (struct open_value *)at(first) + index;
        if (open->depth == depth && open->start == start)
            return open;
    }
    return NULL;
}

typedef struct selprof_node node_record;
typedef struct selprof_path path_record;
typedef uint64_t function_id;

enum { FIRST_FRAMES = 8 };

static inline path_record *path_of(const node_record *node)
{
    return at(node->path);
}

static inline uint64_t function_of(const struct selprof_path *path)
{
    return histogram_of((const struct path *)path)->recorded.function;
}

static inline selprof_offset outer_anchor_of(const path_record *path)
{
    return path->outer_anchor;
}

static inline void set_current(struct context *context, const node_record *node)
{
    context->recorded.current = address_of(node);
}

static inline bool is_running(const struct context *context)
{
    return context == running_context;
}

static inline void set_clocked(node_record *node)
{
    port_set_bits(&node->returns, SELPROF_CLOCKED);
}

static inline void clear_clocked(node_record *node)
{
    port_clear_bits(&node->returns, SELPROF_CLOCKED);
}

static inline uintptr_t base_of(const struct context *context)
{
    return context->recorded.base;
}

static inline void *at_from(uintptr_t base, selprof_offset offset)
{
    return at_address(base + offset);
}

static inline uintptr_t offset_from(uintptr_t base, const void *record)
{
    return (uintptr_t)record - base;
}

#endif
