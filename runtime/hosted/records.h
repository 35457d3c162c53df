/* The records of abi/profile.h, as runtime/port.h wants them. */
#ifndef SELPROF_RUNTIME_HOSTED_RECORDS_H
#define SELPROF_RUNTIME_HOSTED_RECORDS_H

#include "runtime/hosted/contexts.h"

typedef struct selprof_node node_record;
typedef struct selprof_path path_record;
typedef uint64_t function_id;

enum { FIRST_FRAMES = 8, PORT_IS_EXCLUSIVE = false };

static inline path_record *path_of(const node_record *node)
{
    return at(node->path);
}

static inline uint64_t function_of(const struct selprof_path *path)
{
    return ((const struct selprof_histogram *)at(path->histogram))->function;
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
