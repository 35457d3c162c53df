/* Giving a thread the callers of the OpenMP region or task that it runs: see abi/parallel.h. */
#pragma GCC visibility push(default)
#include "abi/parallel.h"
#pragma GCC visibility pop

#include "runtime/hosted/calls.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/stacks.h"
#include "runtime/hosted/throttle.h"

static const struct path *current_path_of(const struct context *context)
{
    return is_idle(context) ? NULL : selprof_path_of(current_node(context));
}

selprof_offset SELPROF_SYMBOL(current_path)(void)
{
    const struct path *path = current_path_of(running_context);
    return path ? offset_of(path) : 0;
}

/* Not in line, to keep the nest out of the frames of borrow_anchors(). */
static __attribute__((noinline)) void borrow(struct context *context, uint64_t function)
{
    struct {
        struct selprof_nest nest;
        struct selprof_site site;
    } only = {{.key = ~function, .block_size = sizeof(struct selprof_block), .site_count = 1},
              {.function = function, .flags = SELPROF_SITE_BORROWED}};
    struct selprof_block *block = at(*slot_of(current_node(context), only.nest.key));
    if (block->key != only.nest.key)
        block = selprof_find_block(context, &only.nest);
    if (!is_sink(block))
        set_current(context, &block->root);
}

/* Outermost first. `own` is the anchor of the calls that this thread has open. */
static void borrow_anchors(struct context *context, selprof_offset anchor, selprof_offset own)
{
    if (!anchor)
        return;
    const struct selprof_path *path = at(anchor);
    borrow_anchors(context, path->outer_anchor, own);
    if (!selprof_is_open_under(own, function_of(path)))
        borrow(context, function_of(path));
}

void *SELPROF_SYMBOL(borrow_callers)(selprof_offset path)
{
    struct context *context = path ? selprof_context_at(STACK_POINTER(), NULL) : NULL;
    if (!context || current_node(context)->path == path)
        return NULL;
    end_rest(context);
    struct selprof_node *saved = current_node(context);
    const struct selprof_path *wanted = at(path);
    const struct path *own = current_path_of(context);
    if (own && function_of(&own->recorded) == function_of(wanted))
        return NULL;
    borrow_anchors(context, wanted->outer_anchor, own ? anchor_of(own) : 0);
    borrow(context, function_of(wanted));
    return saved;
}

void SELPROF_SYMBOL(return_callers)(void *saved)
{
    if (saved)
        set_current(context_of(saved), saved);
}
