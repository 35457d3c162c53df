#include "runtime/hosted/sample.h"

#include "runtime/frames.h"
#include "runtime/hosted/attachments.h"
#include "runtime/hosted/open_call.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/waits.h"

#define READ(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

enum {
    /* In short gaps, of waits.h. */
    MAX_DELAY = 25, /* from the time at which a sample is due; after that it is late */
    TAKEOVER = 2, /* a thread that the sampler preempts seems to stop this much before that time */
    /* In mean gaps between samples. */
    HEAVY = 3,      /* such a sample is in doubt, even if it finds what the last one did */
    MAX_BACKLOG = 8 /* of a sampler that is on time, chance alone makes no more */
};

/* The time that a sample stands for. */
struct weight {
    uint64_t running, waiting;
    uint64_t since; /* the context's previous sample */
};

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

static void add_to_total(const struct path *path, uint64_t now, struct weight weight)
{
    struct samples *samples = attached(path, SELPROF_ATTACHED_SAMPLES);
    if (!samples)
        return;
    uint64_t ticks = weight.running + weight.waiting;
    samples->recorded.total += ticks;
    samples->recorded.waiting += weight.waiting;
    /* With no entry since the last sighting, this is still the same call. */
    uint64_t calls = selprof_calls(READ(((struct selprof_node *)at(path->recorded.node))->calls));
    bool is_same_call = calls == samples->seen_calls && samples->seen_since;
    bool is_heavy = ticks > HEAVY * selprof_profile->sample_gap;
    if (samples->seen_at != weight.since || (is_heavy && !is_same_call)) {
        samples->recorded.squares += coarse_square(ticks);
        samples->recorded.running_squares += weight.running ? coarse_square(weight.running) : 0;
    }
    samples->seen_at = now;
    if (!is_same_call) {
        samples->seen_calls = calls;
        samples->seen_since = now;
    } else if (now - samples->seen_since > samples->recorded.longest) {
        samples->recorded.longest = now - samples->seen_since;
    }
}

void selprof_begin_sampling(struct context *context, uint64_t now)
{
    context->sampled_until = now;
    context->sampled_ran = now - context->waited;
    context->backlog = 0;
    context->has_missed = false;
    context->deferred_waiting = 0;
}

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

static const struct thread *runner_of(const struct context *context)
{
    selprof_offset runner = READ(context->recorded.runner);
    return runner ? at(runner) : NULL;
}

/* Weigh a sample of a context that has reached a probe since its last one. */
static struct weight weigh_by_state(struct context *context, uint64_t due, uint64_t now,
                                    uint64_t stopped_at, bool is_advancing, int64_t elapsed)
{
    bool is_late = (int64_t)(now - due) > MAX_DELAY * selprof_short_gap;
    bool has_changed = is_late && stopped_at > due;
    context->has_missed |= has_changed;
    const struct thread *runner = runner_of(context);
    bool is_running =
        is_advancing ||
        (runner && !is_late && (int64_t)(due - stopped_at) <= TAKEOVER * selprof_short_gap &&
         runner->checks.processor == port_processor());
    if (!is_running)
        return (struct weight){.waiting = has_changed ? now - stopped_at : (uint64_t)elapsed};
    int64_t running = context->has_missed ? clamp(context->backlog, 0, INT64_MAX) : elapsed;
    context->has_missed = false;
    context->recorded.sampled_running += running;
    context->recorded.sampled_squares += coarse_square(running);
    return (struct weight){
        .running = running,
        .waiting = __atomic_exchange_n(&context->deferred_waiting, 0, __ATOMIC_RELAXED)};
}

static void keep_account(struct context *context, uint64_t running, int64_t backlog_before)
{
    int64_t most = (int64_t)selprof_profile->sample_gap * MAX_BACKLOG;
    context->backlog =
        clamp(context->backlog - (int64_t)running, -most, context->has_missed ? INT64_MAX : most);
    context->recorded.unsampled_running +=
        (context->has_missed ? clamp(context->backlog, 0, INT64_MAX) : 0) - backlog_before;
}

/* In a rest, `due` is 0. The sampler and the owner may then both take a sample, and each gets its
 * own part of the time. */
static struct weight weigh(struct context *context, uint64_t due, uint64_t now,
                           uint64_t (*read_cpu_ns)(const struct thread *))
{
    uint64_t since = READ(context->sampled_until);
    if (since >= now || !__atomic_compare_exchange_n(&context->sampled_until, &since, now, false,
                                                     __ATOMIC_ACQ_REL, __ATOMIC_RELAXED))
        return (struct weight){0};
    const struct thread *runner = runner_of(context);
    uint64_t cpu_ns = runner ? read_cpu_ns(runner) : 0;
    uint64_t stopped_at = selprof_find_stop(context, runner, cpu_ns, now);
    int64_t elapsed = (int64_t)(now - since);
    int64_t ran =
        clamp((int64_t)(stopped_at - READ(context->waited) - context->sampled_ran), 0, elapsed);
    int64_t backlog_before = context->has_missed ? clamp(context->backlog, 0, INT64_MAX) : 0;
    context->sampled_ran += ran;
    context->backlog += ran;

    struct weight weight = {.running = ran, .waiting = elapsed - ran};
    if (due && READ(context->recorded.latest) > since) {
        bool is_advancing = runner && (stopped_at == now || read_cpu_ns(runner) > cpu_ns);
        weight = weigh_by_state(context, due, now, stopped_at, is_advancing, elapsed);
    }
    if (READ(context->defers_waiting) && !weight.running)
        weight.waiting = 0;
    keep_account(context, weight.running, backlog_before);
    weight.since = since;
    return weight;
}

/* The current node, but for standby calls that have been switched off since the owner's last probe.
 * There may never be another to end them. */
static struct selprof_node *node_without_orphans(const struct context *context)
{
    struct selprof_node *node = current_node(context);
    uint32_t depth = __atomic_load_n(&context->standby.depth, __ATOMIC_ACQUIRE);
    uint32_t seen = __atomic_load_n(&context->standby.switches_seen, __ATOMIC_RELAXED);
    const struct open_call *calls = __atomic_load_n(&context->standby.calls, __ATOMIC_ACQUIRE);
    while (has_switched_since(seen) && depth--) {
        const struct step *step = __atomic_load_n(&calls[depth].step, __ATOMIC_ACQUIRE);
        if (!step || calls[depth].node != offset_of(node) || !is_off_since(step, seen))
            break;
        node = at(calls[depth].caller);
    }
    return node;
}

/* Gives whether an unclocked call may be open. */
static bool sample_context(struct context *context, uint64_t due, uint64_t now,
                           uint64_t (*read_cpu_ns)(const struct thread *))
{
    /* This comes first. Once the sampler has touched the context, the owner stalls at its next
     * store there, and would be found at that place too often. */
    selprof_offset innermost = READ(node_without_orphans(context)->path);
    struct path *path = at(innermost);
    bool has_unclocked_call = innermost && is_unclocked(context, path);
    struct path *clocked = selprof_innermost_clocked(context, READ(context->recorded.depth));
    struct weight weight = weigh(context, due, now, read_cpu_ns);
    if (!innermost || !weight.since)
        return innermost;
    bool is_merged = path->recorded.flags & SELPROF_PATH_MERGED;
    selprof_offset anchor = is_merged ? READ(context->merged_under) : anchor_of(path);
    if (has_unclocked_call) {
        int64_t ticks = (int64_t)(weight.running + weight.waiting);
        path->recorded.sampled_self += ticks;
        if (clocked)
            clocked->recorded.sampled_self -= ticks;
        add_waiting(path, (int64_t)weight.waiting);
        add_waiting(clocked, -(int64_t)weight.waiting);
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

void selprof_sample_rest(struct context *context, uint64_t now)
{
    sample_context(context, 0, now, port_thread_cpu_ns);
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

struct findings selprof_sample(uint64_t due, uint64_t now, bool rests)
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
        bool has_unclocked_call = sample_context(context, sampling == SAMPLING_RESTING ? 0 : due,
                                                 now, port_peek_at_cpu_ns);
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
