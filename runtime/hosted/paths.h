/* Call paths: the blocks and nodes of a context. */
#ifndef SELPROF_RUNTIME_HOSTED_PATHS_H
#define SELPROF_RUNTIME_HOSTED_PATHS_H

#include "runtime/anchors.h"
#include "runtime/hosted/budget.h"
#include "runtime/hosted/setup.h"

EXPORTED PORT_PROBE struct selprof_block *SELPROF_SYMBOL(find)(const struct selprof_nest *nest);
EXPORTED PORT_PROBE struct selprof_block *SELPROF_SYMBOL(adopt)(struct selprof_block *block);

#pragma GCC visibility push(hidden)

/* The countdown's value one call before it runs out, and so the most calls it can let pass. */
#define COUNTDOWN_DUE ((UINT64_C(1) << (63 - SELPROF_COUNTDOWN_SHIFT)) - 1)

/* The `calls` of a node that has had `count` calls and lets `skip` more pass unclocked. */
static inline uint64_t calls_word(uint64_t count, uint64_t skip)
{
    uint64_t countdown = COUNTDOWN_DUE - skip;
    return countdown << SELPROF_COUNTDOWN_SHIFT | ((count - countdown) & SELPROF_COUNT_MASK);
}

static inline void set_countdown(struct selprof_node *node, uint64_t skip)
{
    uint64_t seen;
    do
        seen = __atomic_load_n(&node->calls, __ATOMIC_RELAXED);
    while (!port_compare_and_swap(&node->calls, seen, calls_word(selprof_calls(seen), skip)));
}

/* How many more calls will pass unclocked. The countdown of a timed site is never set. */
static inline uint64_t calls_to_skip(const struct selprof_node *node)
{
    uint64_t countdown = __atomic_load_n(&node->calls, __ATOMIC_RELAXED) >> SELPROF_COUNTDOWN_SHIFT;
    return countdown && countdown < COUNTDOWN_DUE && node->path ? COUNTDOWN_DUE - countdown : 0;
}

/* Added to a guarded slot's offset, so that a probe finds the wrong key there: see stacks.h. */
enum { SLOT_GUARD = 8 };
extern bool selprof_slots_are_guarded;

static inline selprof_offset *slot_of(const struct selprof_node *caller, uint64_t key)
{
    uintptr_t below = PORT_HAS_INLINE_PROBES ? SELPROF_SLOTS_BELOW : selprof_slots_below;
    return (selprof_offset *)((uintptr_t)caller - below + selprof_slot_of(key));
}

/* The block that a guarded slot has for the nest under the current node; or NULL. */
static inline struct selprof_block *guarded_block(const struct context *context, uint64_t key)
{
    selprof_offset slot = *slot_of(current_node(context), key);
    struct selprof_block *block = at_from(base_of(context), slot - SLOT_GUARD);
    return slot && block->key == key ? block : NULL;
}

static inline struct selprof_block *block_of(const struct selprof_node *node)
{
    return (struct selprof_block *)((char *)node - selprof_node_offset(node->site));
}

static inline struct selprof_node *node_in(const struct selprof_block *block, uint32_t site)
{
    return (struct selprof_node *)((char *)block + selprof_node_offset(site));
}

static inline const struct selprof_site *sites_of(const struct selprof_nest *nest)
{
    return (const struct selprof_site *)(nest + 1);
}

static inline size_t size_of_nest(const struct selprof_nest *nest)
{
    return sizeof *nest + nest->site_count * sizeof(struct selprof_site);
}

static inline bool has_node(const struct selprof_nest *nest, uint32_t site)
{
    return site < nest->site_count && !(sites_of(nest)[site].flags & SELPROF_SITE_BRIEF);
}

static inline struct context *context_of(const struct selprof_node *node)
{
    if (node->site == ROOT_SITE)
        return (struct context *)((char *)node - offsetof(struct context, recorded.root));
    return at_address(block_of(node)->context);
}

/* The path that calls made from this one are recorded under. */
static inline selprof_offset anchor_of(const struct path *path)
{
    return path->recorded.flags & PATH_SHARED ? path->recorded.outer_anchor : offset_of(path);
}

static inline uint64_t unreturned_calls(const struct selprof_node *node)
{
    uint64_t calls = selprof_calls(node->calls);
    uint64_t returns = node->returns & ~SELPROF_CLOCKED;
    return calls > returns ? calls - returns : 0;
}

/* The nest's block under the context's current node. Without a context or space, the sink. */
struct selprof_block *selprof_find_block(struct context *context, const struct selprof_nest *nest);

/* With no other thread: fill the slots of the blocks that have had so many calls. Notes the
 * profile's `busy_pages`, and gives whether that cost less than their misses would. */
bool selprof_fill_slots(const struct context *context, uint64_t least_calls);

struct selprof_node *selprof_parent_node(const struct selprof_node *node);

/* The sink takes the probes' stores when no block can be made. Nothing reads it. */
extern struct sink {
    struct selprof_block block;
    struct selprof_node nodes[SELPROF_MAX_NODES];
    uint64_t counters[SELPROF_MAX_SITES];
    struct selprof_context context;
} selprof_sink;

static inline bool is_sink(const void *node)
{
    return address_of(node) - address_of(&selprof_sink) < sizeof selprof_sink;
}

/* The path of a node of the running context, which is made if need be; or NULL. */
struct path *selprof_path_of(struct selprof_node *node);

/* With the lock held. Both give NULL when the arena is full. A block is made under the current
 * node; `merged` is 0 or an enum selprof_merging. */
struct path *selprof_make_path(struct selprof_node *node);
struct selprof_block *selprof_make_block(struct context *context, const struct selprof_nest *nest,
                                         unsigned merged);

/* Set the nodes of a zeroed block. */
void selprof_init_nodes(struct selprof_block *block, const struct selprof_nest *nest);

#pragma GCC visibility pop

#endif
