/* The records of abi/firmware.h, as runtime/port.h wants them. A path is its own node. */
#ifndef SELPROF_RUNTIME_BAREMETAL_RECORDS_H
#define SELPROF_RUNTIME_BAREMETAL_RECORDS_H

#include "runtime/baremetal/buffer.h"

typedef struct selprof_firmware_path node_record, path_record;
typedef uint32_t function_id;

struct context {
    struct selprof_firmware_context recorded;
};

/* With the unused one below them, these fill two cells. */
enum { FIRST_FRAMES = 3 };

enum { PORT_IS_EXCLUSIVE = true, PORT_HAS_WAITS = false };

static inline path_record *path_of(node_record *node)
{
    return node;
}

static inline function_id function_of(const path_record *path)
{
    return path->key & ~SELPROF_KEY_RESUMED;
}

static inline path_record *anchor_of(path_record *path)
{
    return path->flags & SELPROF_PATH_RECURSIVE ? at(path->anchor) : path;
}

static inline selprof_offset outer_anchor_of(const path_record *path)
{
    return path->caller ? offset_of(anchor_of(at(path->caller))) : 0;
}

static inline node_record *current_node(const struct context *context)
{
    return at(context->recorded.current);
}

static inline void set_current(struct context *context, const node_record *node)
{
    context->recorded.current = offset_of(node);
}

/* No context has another thread that could be using it. */
static inline bool is_running(const struct context *context)
{
    (void)context;
    return true;
}

static inline void set_clocked(node_record *node)
{
    node->flags |= SELPROF_PATH_CLOCKED;
}

static inline void clear_clocked(node_record *node)
{
    node->flags &= ~SELPROF_PATH_CLOCKED;
}

static inline uintptr_t base_of(const struct context *context)
{
    (void)context;
    return 0;
}

static inline void *at_from(uintptr_t base, selprof_offset link)
{
    return at(base + link);
}

static inline uintptr_t offset_from(uintptr_t base, const void *record)
{
    return offset_of(record) - base;
}

static inline void port_add(uint64_t *word, uint64_t amount)
{
    *word += amount;
}

#endif
