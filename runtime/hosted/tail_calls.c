#include "runtime/hosted/tail_calls.h"

#include "runtime/hosted/paths.h"
#include "runtime/return_points.h"

enum { RETURN_POINTS = 1024 };

LARGE static uintptr_t return_points[RETURN_POINTS];

/* Whether none of the nest's open calls has a total to take. A node without a path has none. */
static bool is_reentry(const struct selprof_node *node)
{
    if (!node || is_sink(node))
        return true;
    for (;; node = selprof_parent_node(node)) {
        if (node->path && !(((const struct selprof_path *)at(node->path))->flags & PATH_SHARED))
            return false;
        if (!node->site)
            return true;
    }
}

bool SELPROF_SYMBOL(may_jump)(const struct selprof_node *node, const void *own_return,
                              const void *kept_return)
{
    return decide_tail_call(return_points, RETURN_POINTS, is_reentry(node), own_return,
                            kept_return);
}
