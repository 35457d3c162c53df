#include "runtime/hosted/sample.h"

#include "runtime/frames.h"
#include "runtime/hosted/attachments.h"
#include "runtime/hosted/paths.h"

#define READ(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

/* In mean gaps. */
enum { LATE = 3 };

static bool is_unclocked(const struct context *context, const struct path *path)
{
    if (!READ(path->throttled))
        return false;
    const struct selprof_node *node = at(path->recorded.node);
    if (!(READ(node->returns) & SELPROF_CLOCKED))
        return true;
    /* From a rest until throttling starts again, the bit may be a trap for the call's exit. */
    bool may_be_trap = !READ(context->throttled) || READ(context->sampling) == SAMPLING_RESTING;
    return may_be_trap && !selprof_depth_of(context, node);
}

static struct path *innermost_clocked(const struct context *context)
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

static void add_to_total(const struct path *path, uint64_t now, uint64_t weight)
{
    struct samples *samples = attached(path, SELPROF_ATTACHED_SAMPLES);
    if (!samples)
        return;
    samples->recorded.total += weight;
    /* With no entry since the last sighting, this is still the same call. */
    uint64_t calls = selprof_calls(READ(((struct selprof_node *)at(path->recorded.node))->calls));
    bool is_same_call = calls == samples->seen_calls && samples->seen_since;
    bool is_late = weight > LATE * selprof_profile->sample_gap;
    uint64_t coarse =
        (weight >> SELPROF_SQUARE_SHIFT) + 1; /* a slow clock has few ticks in a gap */
    if (samples->seen_at != now - weight || (is_late && !is_same_call))
        samples->recorded.squares += coarse * coarse;
    samples->seen_at = now;
    if (!is_same_call) {
        samples->seen_calls = calls;
        samples->seen_since = now;
    } else if (now - samples->seen_since > samples->recorded.longest) {
        samples->recorded.longest = now - samples->seen_since;
    }
}

/* The sampler and the owner may both take a sample, and each gets its own part of the time. */
static uint64_t claim_time(struct context *context, uint64_t now)
{
    uint64_t since = READ(context->sampled_until);
    bool is_claimed =
        since < now && __atomic_compare_exchange_n(&context->sampled_until, &since, now, false,
                                                   __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
    return is_claimed ? now - since : 0;
}

bool selprof_sample_context(struct context *context, uint64_t now)
{
    uint64_t weight = claim_time(context, now);
    selprof_offset innermost = READ(current_node(context)->path);
    if (!innermost || !weight)
        return innermost;
    struct path *path = at(innermost);
    bool is_merged = path->recorded.flags & SELPROF_PATH_MERGED;
    selprof_offset anchor = is_merged ? READ(context->merged_under) : anchor_of(path);
    bool has_unclocked_call = is_unclocked(context, path);
    if (has_unclocked_call) {
        struct path *clocked = innermost_clocked(context);
        path->recorded.sampled_self += (int64_t)weight;
        if (clocked)
            clocked->recorded.sampled_self -= (int64_t)weight;
        if (is_merged && !selprof_is_open_under(anchor, function_of(&path->recorded)))
            add_to_total(path, now, weight);
    }
    for (; anchor; anchor = path->recorded.outer_anchor) {
        path = at(anchor);
        if (is_unclocked(context, path)) {
            add_to_total(path, now, weight);
            has_unclocked_call = true;
        }
    }
    return has_unclocked_call;
}

static bool change_sampling(struct context *context, uint8_t from, uint8_t to)
{
    return __atomic_compare_exchange_n(&context->sampling, &from, to, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_RELAXED);
}

/* The owner may be starting to throttle just now. */
static void stop_sampling(struct context *context)
{
    if (change_sampling(context, READ(context->sampling), SAMPLING_OFF) &&
        __atomic_load_n(&context->throttled, __ATOMIC_SEQ_CST))
        change_sampling(context, SAMPLING_OFF, SAMPLING_ON);
}

/* An inlined call finds its node without a look-up, so nothing can trap its entry. */
static bool may_enter_unseen(const struct context *context)
{
    const struct selprof_node *node = current_node(context);
    while (node->site != ROOT_SITE && !is_sink(node)) {
        const struct selprof_block *block = block_of(node);
        for (uint32_t site = 1; has_node(at(block->nest), site); site++) {
            if (calls_to_skip(node_in(block, site)))
                return true;
        }
        node = at(block->caller);
    }
    return false;
}

/* Gives whether the context still wants a look now and then. The owner's own update of the node may
 * undo the trap, but no count; and an exit that finds no frame takes the trap away. */
static bool lay_to_rest(struct context *context, bool has_unclocked_call)
{
    change_sampling(context, SAMPLING_ON, SAMPLING_RESTING);
    struct selprof_node *node = current_node(context);
    if (has_unclocked_call && READ(node->path) && is_unclocked(context, at(node->path)))
        __atomic_fetch_or(&node->returns, SELPROF_CLOCKED, __ATOMIC_RELAXED);
    return has_unclocked_call || (READ(context->throttled) && may_enter_unseen(context));
}

struct findings selprof_sample(uint64_t now, bool rests)
{
    struct findings found = {0};
    bool has_cached_look_ups = false;
    struct context *context;
    for (selprof_offset next = READ(selprof_profile->contexts); next;
         next = context->recorded.older) {
        context = at(next);
        uint8_t sampling = READ(context->sampling);
        if (sampling == SAMPLING_OFF)
            continue;
        bool has_unclocked_call = selprof_sample_context(context, now);
        bool is_throttled = READ(context->throttled);
        uint32_t hot_calls = READ(context->hot_calls);
        found.hot_calls += is_throttled ? hot_calls - context->hot_calls_seen : 0;
        context->hot_calls_seen = hot_calls;
        if (!is_throttled && !has_unclocked_call) {
            stop_sampling(context);
        } else if (rests) {
            has_cached_look_ups |= is_throttled && sampling == SAMPLING_ON;
            found.is_needed |= lay_to_rest(context, has_unclocked_call);
        }
    }
    if (has_cached_look_ups)
        port_clear_slots();
    selprof_profile->latest = now;
    return found;
}
