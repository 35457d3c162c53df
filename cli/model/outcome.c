#include "cli/model/outcome.h"

static uint64_t less(uint64_t number, uint64_t taken)
{
    return number > taken ? number - taken : 0;
}

uint64_t outcome_end(const struct profile *profile)
{
    uint64_t end = MAX(profile->header.start, profile->header.latest);
    for (guint thread = 0; thread < profile->threads->len; thread++) {
        GPtrArray *stacks = ((struct profile_thread *)profile->threads->pdata[thread])->stacks;
        for (guint index = 0; index < stacks->len; index++) {
            const struct profile_stack *stack = stacks->pdata[index];
            end = MAX(end, stack->latest);
            for (guint frame = 0; frame < stack->frames->len; frame++)
                end = MAX(end, g_array_index(stack->frames, struct profile_frame, frame).start);
        }
    }
    return end;
}

static void time_open_frames(const struct profile_stack *stack, uint64_t end,
                             struct outcome *outcomes)
{
    uint64_t above = 0;
    for (guint index = stack->frames->len; index--;) {
        const struct profile_frame *frame =
            &g_array_index(stack->frames, struct profile_frame, index);
        struct outcome *outcome = &outcomes[frame->node];
        uint64_t duration = end - frame->start;
        if (frame->off_at)
            duration = MIN(duration, MAX(frame->off_at - frame->start, frame->callees + above));
        outcome->frames++;
        if (frame->outermost)
            outcome->total += duration;
        outcome->self += (double)duration - frame->callees - above;
        above = duration;
    }
}

/* Marks the chain of open calls, and returns the set of its paths that can be anchors. */
static GHashTable *mark_chain(const struct profile_stack *stack, struct outcome *outcomes)
{
    GHashTable *anchors = g_hash_table_new(NULL, NULL);
    g_hash_table_add(anchors, GUINT_TO_POINTER(0));
    for (uint32_t index = stack->current; index != PROFILE_NO_NODE;) {
        const struct profile_node *node = stack_node(stack, index);
        outcomes[index].on_chain = true;
        if (!node_is_shared(node))
            g_hash_table_add(anchors, GUINT_TO_POINTER(node->path));
        index = node->parent;
    }
    return anchors;
}

/* The most of the node's unreturned calls that can still be open. */
static uint64_t most_open(const struct profile *profile, const struct profile_stack *stack,
                          uint32_t index, const struct outcome *outcome, GHashTable *anchors)
{
    const struct profile_node *node = stack_node(stack, index);
    if (!node_is_shared(node) && outcome->on_chain)
        return 1;
    uint64_t open = 0;
    if (node_is_shared(node) &&
        (stack->moving || g_hash_table_contains(anchors, GUINT_TO_POINTER(node->anchor)))) {
        if (!(stack->flags & SELPROF_CONTEXT_JUMPED))
            return UINT64_MAX;
        open = MAX(outcome->frames, index == stack->current);
    }
    /* A probe sets `current` only after it has counted the entry. */
    bool exited = profile->header.flags & SELPROF_PROFILE_EXITED;
    bool caught_in_probe = stack->moving || (!exited && node->parent == stack->current);
    return MAX(open, caught_in_probe);
}

struct outcome *outcome_derive(const struct profile *profile, const struct profile_stack *stack,
                               uint64_t end)
{
    struct outcome *outcomes = g_new0(struct outcome, stack->nodes->len);
    time_open_frames(stack, end, outcomes);
    g_autoptr(GHashTable) anchors = mark_chain(stack, outcomes);

    for (guint index = 0; index < stack->nodes->len; index++) {
        const struct profile_node *node = stack_node(stack, index);
        const struct node_extras *extras = node_extras(node);
        struct outcome *outcome = &outcomes[index];
        if (!(node->site_flags & SELPROF_SITE_RESUMED))
            outcome->calls = less(node->calls, extras->inherited);
        if (node->site_flags & SELPROF_SITE_BRIEF)
            continue;
        outcome->reenters = node->path_flags & SELPROF_PATH_RECURSIVE;
        outcome->total += (double)node->total + extras->sampled_total;
        outcome->self += (double)node->self + node->sampled_self;

        uint64_t unreturned = less(node->calls, node->returns), open = 0;
        if (unreturned)
            open = most_open(profile, stack, index, outcome, anchors);
        open = MIN(open, unreturned);

        /* The calls from before a fork are the outermost, and so the last to end. */
        uint64_t own_open = node_is_shared(node) ? less(open, extras->inherited) : open;
        uint64_t own_unreturned = MIN(less(unreturned, extras->inherited), outcome->calls);
        outcome->open = MIN(own_open, own_unreturned);
        outcome->unwound = less(own_unreturned, outcome->open);
        outcome->open += extras->left_open;
        if (!(node->site_flags & SELPROF_SITE_TIMED))
            outcome->unclocked =
                less(less(less(node->calls, extras->inherited), node->clocked_calls),
                     MAX(own_open, outcome->frames) + extras->left_open);
    }
    return outcomes;
}

/* The runtime has yet to book what the innermost clocked call has waited since its last probe. */
static void add_latest_wait(const struct profile_stack *stack, uint64_t end, double *waiting)
{
    for (guint index = stack->frames->len; index--;) {
        const struct profile_frame *frame =
            &g_array_index(stack->frames, struct profile_frame, index);
        if (frame->off_at)
            continue;
        waiting[frame->node] += less(end, MAX(MAX(stack->latest, stack->ran_until), frame->start));
        return;
    }
}

void outcome_split(const struct profile_stack *stack, uint64_t end, struct outcome *outcomes)
{
    g_autofree double *waiting = g_new0(double, stack->nodes->len);
    add_latest_wait(stack, end, waiting);
    for (guint index = 0; index < stack->nodes->len; index++) {
        waiting[index] += stack_node(stack, index)->waiting;
        outcomes[index].running = outcomes[index].self_running =
            outcomes[index].self - waiting[index];
    }
    for (guint index = stack->nodes->len; index--;) {
        const struct profile_node *node = stack_node(stack, index);
        struct outcome *outcome = &outcomes[index];
        if (node->parent != PROFILE_NO_NODE) {
            waiting[node->parent] += waiting[index];
            outcomes[node->parent].running += outcome->running;
        }
        /* A sampled total less its callees' exact waits would have the sampling error of those. */
        if (!outcome->total)
            outcome->running = 0;
        else if (!node_extras(node)->sampled_total || node_is_shared(node))
            outcome->running = outcome->total - waiting[index];
    }
}
