/* The fast path through a clocked call. It changes nothing until all its tests have passed, and
 * leaves any other case to the slow path in calls.c. Every instruction here shows in the cost of
 * `time`. */
#include "runtime/hosted/probes.h"

#include "runtime/hosted/calls.h"
#include "runtime/hosted/histograms.h"
#include "runtime/hosted/open_calls.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/stacks.h"
#include "runtime/hosted/values.h"
#include "runtime/hosted/waits.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline))

/* Every look-up comes here while the slots are guarded. */
PORT_PROBE struct selprof_block *SELPROF_SYMBOL(find)(const struct selprof_nest *nest)
{
    struct context *context = running_context;
    if (context != &selprof_no_context && context->sampling != SAMPLING_RESTING) {
        struct selprof_block *block = guarded_block(context, nest->key);
        if (block && accept_call(context, STACK_POINTER(), nest->key))
            return block;
    }
    if (UNLIKELY(context->standby.depth) && !(sites_of(nest)->flags & SELPROF_SITE_STANDBY))
        end_orphans(context);
    return selprof_look_up(nest, STACK_POINTER());
}

INLINE void begin_call(struct selprof_node *node)
{
    struct context *context = cached_context();
    const struct path *path = at(node->path);
    bool is_ready = selprof_fast_path_is_safe && node->path && path->context_id == id_of(context) &&
                    context->recorded.depth < context->recorded.frame_capacity &&
                    is_on_stack_of(context, STACK_POINTER());
    if (!UNLIKELY(!is_ready || path->recorded.flags & PATH_SHARED ||
                  node->returns & SELPROF_CLOCKED))
        note_entry(context, push_frame(context, node, true, true, port_cycles));
    else if (is_ready && path->recorded.flags & SELPROF_PATH_RECURSIVE &&
             path->site_flags & SELPROF_SITE_TIMED)
        note_entry(context, push_frame(context, node, false, !(node->returns & SELPROF_CLOCKED),
                                       port_cycles));
    else
        selprof_begin_call(node, STACK_POINTER());
}

static __attribute__((noinline, cold)) void end_call_slowly(struct selprof_node *node,
                                                            bool has_returned)
{
    selprof_end_call(node, port_clock(), has_returned);
}

enum call_kind { CALL_AUTO, CALL_TIMED, CALL_WITH_VALUE };

static void leave_with_value(struct selprof_node *node, uint64_t end);

/* Gives the path if the call has now been added to it, and to its function's histogram. */
INLINE struct path *add_call(struct selprof_node *node, struct call *call, enum call_kind kind)
{
    struct context *context = cached_context();
    uint64_t base = context->recorded.base;
    uint32_t depth = context->recorded.depth;
    struct selprof_frame *frame =
        (struct selprof_frame *)at_address(base + context->recorded.frames) + depth - 1;
    uint64_t flags = *tag_of(frame) - (address_of(node) - base);
    unsigned label = flags >> TAG_LABEL_SHIFT;
    if (kind == CALL_WITH_VALUE)
        flags -= (uint64_t)label << TAG_LABEL_SHIFT;
    bool is_outermost = flags == frame_tag(0, true, true);
    if (UNLIKELY(!is_outermost && flags != 0)) {
        if (kind != CALL_TIMED || label <= SELPROF_LABEL_INHERITED)
            goto slow_path;
        leave_with_value(node, call->end);
        return NULL;
    }
    if (UNLIKELY(context->sampling == SAMPLING_RESTING || ends_long_gap(context, call->end)))
        goto slow_path;

    struct path *path = at_address(base + node->path);
    struct selprof_histogram *histogram = at_address(base + path->histogram);
    call->ticks = call->end - frame->start;
    if (UNLIKELY(call->ticks > ((struct histogram *)histogram)->ordinary ||
                 call->ticks < histogram->shortest ||
                 __builtin_sub_overflow(call->ticks, frame->callees, &call->self) ||
                 (kind == CALL_AUTO && path->unclocked_before)))
        goto slow_path;
    unsigned bucket = selprof_bucket(call->ticks);
    selprof_offset rows = histogram->rows;
    selprof_offset row =
        ((const selprof_offset *)at_address(base + rows))[bucket / SELPROF_ROW_BUCKETS];
    if (UNLIKELY(!rows || !row))
        goto slow_path;

    /* Count the previous call in its bucket now. The address of this call's bucket is known
     * late, and a store there would hold up every load behind it. */
    port_add(at_address(base + histogram->pending_bucket), 1);
    histogram->pending_bucket = row + bucket % SELPROF_ROW_BUCKETS * sizeof(uint64_t);
    port_add(&path->recorded.clocked_calls, 1);
    if (__builtin_expect(is_outermost, 1))
        port_clear_bits(&node->returns, SELPROF_CLOCKED);
    account_frame(context, frame, depth, &path->recorded, *call, is_outermost);
    if (kind == CALL_WITH_VALUE &&
        UNLIKELY(!is_outermost ||
                 !end_value_quickly(base, (struct histogram *)histogram, label, call, bucket))) {
        struct call copy = *call; /* so that the original stays in registers */
        selprof_end_value(path, label, is_outermost, &copy, true);
    }
    return path;

slow_path:
    selprof_end_call(node, call->end, true);
    return NULL;
}

INLINE struct path *end_call(struct selprof_node *node, struct call *call, enum call_kind kind)
{
    if (UNLIKELY(!selprof_fast_path_is_safe)) {
        end_call_slowly(node, true);
        return NULL;
    }
    call->end = port_cycles();
    return add_call(node, call, kind);
}

INLINE void trace_if_asked(const struct path *path, const struct call *call)
{
    if (path && UNLIKELY(path->site_flags & SELPROF_SITE_TRACED))
        selprof_trace_call(path, call->end, call->ticks);
}

static __attribute__((noinline)) void leave_with_value(struct selprof_node *node, uint64_t end)
{
    struct call call = {.end = end};
    trace_if_asked(add_call(node, &call, CALL_WITH_VALUE), &call);
}

void SELPROF_SYMBOL(enter)(struct selprof_node *node)
{
    port_add(&node->calls, 1);
    begin_call(node);
}

void SELPROF_SYMBOL(leave)(struct selprof_node *node)
{
    port_add(&node->returns, 1);
    struct call call;
    trace_if_asked(end_call(node, &call, CALL_TIMED), &call);
}

PORT_PROBE void SELPROF_SYMBOL(start)(struct selprof_node *node)
{
    /* A countdown that has run out stays so until it overflows; wind it back well before. */
    if (UNLIKELY(port_high_half(&node->calls) >= UINT32_C(3) << 30))
        set_countdown(node, 0);
    begin_call(node);
}

PORT_PROBE void SELPROF_SYMBOL(stop)(struct selprof_node *node)
{
    struct call call;
    if (end_call(node, &call, CALL_AUTO))
        selprof_throttle(node, call.ticks, call.self);
}

PORT_PROBE void SELPROF_SYMBOL(unwind)(struct selprof_node *node)
{
    if (node->returns & SELPROF_CLOCKED)
        end_call_slowly(node, false);
    if (running_context != &selprof_no_context)
        running_context->recorded.flags |= SELPROF_CONTEXT_JUMPED;
}
