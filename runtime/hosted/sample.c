#include "runtime/hosted/sample.h"

#include "runtime/hosted/paths.h"

#define READ(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

/* In mean gaps. */
enum { LATE = 3 };

static bool is_unclocked(const struct selprof_path *path)
{
    return READ(path->throttled) &&
           !(READ(((struct selprof_node *)at(path->node))->returns) & SELPROF_CLOCKED);
}

static struct selprof_path *innermost_clocked(const struct context *context)
{
    /* The depth is read first: an old depth fits a newer array. */
    uint32_t depth = READ(context->recorded.depth);
    const struct selprof_frame *frames = at(READ(context->recorded.frames));
    for (; depth; depth--) {
        selprof_offset node = READ(frames[depth - 1].node);
        if (node)
            return at(((const struct selprof_node *)at(node))->path);
    }
    return NULL;
}

static void add_to_total(struct selprof_path *path, uint64_t now, uint64_t weight)
{
    path->sampled_total += weight;
    uint64_t coarse =
        (weight >> SELPROF_SQUARE_SHIFT) + 1; /* a slow clock has few ticks in a gap */
    if (path->seen_at != now - weight || weight > LATE * selprof_profile->sample_gap)
        path->sampled_squares += coarse * coarse;
    path->seen_at = now;
    /* With no entry since the last sighting, this is still the same call. */
    uint64_t calls = selprof_calls(READ(((struct selprof_node *)at(path->node))->calls));
    if (calls != path->seen_calls || !path->seen_since) {
        path->seen_calls = calls;
        path->seen_since = now;
    } else if (now - path->seen_since > path->sampled_longest) {
        path->sampled_longest = now - path->seen_since;
    }
}

static void sample_context(const struct context *context, uint64_t now, uint64_t weight)
{
    selprof_offset innermost = READ(current_node(context)->path);
    if (!innermost)
        return;
    struct selprof_path *path = at(innermost);
    bool is_merged = path->flags & SELPROF_PATH_MERGED;
    selprof_offset anchor = is_merged ? READ(context->merged_under) : path->anchor;
    if (is_unclocked(path)) {
        struct selprof_path *clocked = innermost_clocked(context);
        path->sampled_self += (int64_t)weight;
        if (clocked)
            clocked->sampled_self -= (int64_t)weight;
        if (is_merged && !selprof_is_open_under(anchor, function_of(path)))
            add_to_total(path, now, weight);
    }
    for (; anchor; anchor = path->outer_anchor) {
        path = at(anchor);
        if (is_unclocked(path))
            add_to_total(path, now, weight);
    }
}

void selprof_sample(uint64_t now, uint64_t weight)
{
    for (selprof_offset next = READ(selprof_profile->contexts); next;) {
        const struct context *context = at(next);
        if (READ(context->throttled))
            sample_context(context, now, weight);
        next = context->recorded.older;
    }
    selprof_profile->latest = now;
}
