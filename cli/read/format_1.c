#include "cli/read/format_1.h"

struct format_1_path {
    uint64_t clocked_calls, total, self, setup;
    uint64_t sampled_total;
    int64_t sampled_self;
    uint64_t sampled_squares, sampled_longest;
    uint64_t inherited; /* of the node's `calls`, those entered before a fork */
    uint32_t flags;
    selprof_offset anchor, meter;
};

bool format_1_read_path(struct records *records, struct profile_stack *stack,
                        struct profile_node *node)
{
    const struct format_1_path *path = records_find(records, "call path", node->path, sizeof *path);
    if (!path)
        return false;
    node->clocked_calls = path->clocked_calls;
    node->total = path->total;
    node->self = path->self;
    node->setup = path->setup;
    node->sampled_self = path->sampled_self;
    node->anchor = path->anchor;
    node->path_flags = path->flags;
    selprof_offset meter = path->meter;
    if (!path->inherited && !path->sampled_total && !path->sampled_squares &&
        !path->sampled_longest && !meter)
        return true;

    struct node_extras *extras = stack_extras(stack, node);
    extras->inherited = path->inherited;
    extras->sampled_total = path->sampled_total;
    extras->sampled_squares = path->sampled_squares;
    extras->sampled_longest = path->sampled_longest;
    if (meter)
        extras->meter = records_find(records, "meter", meter, sizeof *extras->meter);
    return !meter || extras->meter;
}
