#include "runtime/hosted/calibration.h"

#include "runtime/hosted/called_probes.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/probes.h"

enum {
    ROUNDS = 8,
    CLOCKED_CALLS = 8,
    UNCLOCKED_CALLS = 512,
    MIN_STEPS = 16, /* of the clock in a round, which a slow clock makes several batches long */
    MAX_BATCHES = 64,
    MAX_READS = 256
};

static void call_clocked(struct selprof_block *block)
{
    for (int i = 0; i < CLOCKED_CALLS; i++) {
        SELPROF_SYMBOL(enter)(&block->root);
        SELPROF_SYMBOL(leave)(&block->root);
    }
}

struct lone_site {
    struct selprof_nest nest;
    struct selprof_site site;
};

#define LONE_SITE(site_flags)                                                    \
    {                                                                            \
        {.key = 1, .block_size = sizeof(struct selprof_block), .site_count = 1}, \
        {                                                                        \
            .flags = (site_flags)                                                \
        }                                                                        \
    }

static void call_unclocked_portably(struct selprof_block *block)
{
    static const struct lone_site unclocked = LONE_SITE(0);
    block->root.calls = 0; /* so that its countdown never runs out */
    for (int i = 0; i < UNCLOCKED_CALLS; i++) {
        struct selprof_open_nest open;
        SELPROF_SYMBOL(enter_nest)(&open, &unclocked.nest);
        SELPROF_SYMBOL(leave_site)(&open, 0, 0);
    }
}

/* The loads and stores of the probes that the plugin puts inline. */
static void call_unclocked(struct selprof_block *block)
{
    uint64_t key = block->key;
    struct context *context = running_context;
    for (int i = 0; i < UNCLOCKED_CALLS; i++) {
        const struct selprof_node *caller = current_node(context);
        block = at_address(context->recorded.base + *slot_of(caller, key));
        if (block->key != key)
            break;
        port_add(&block->root.calls, 1);
        context->recorded.current = address_of(block);
        signal_fence();
        port_add(&block->root.returns, 1);
        context->recorded.current = address_of(caller);
        signal_fence();
    }
}

/* A program's adds go to many counters, and do not wait for one another. */
static void call_counted(struct selprof_block *block)
{
    enum { COUNTERS = 16 };
    uint64_t *counters =
        at(*(selprof_offset *)at(histogram_of(at(block->root.path))->recorded.rows));
    for (int batch = 0; batch < UNCLOCKED_CALLS / COUNTERS; batch++) {
#pragma GCC unroll 16
        for (int i = 0; i < COUNTERS; i++) {
            if (PORT_HAS_INLINE_PROBES)
                port_add(&counters[i], 1);
            else
                SELPROF_SYMBOL(add)(&counters[i], 1);
        }
    }
}

/* The clock's resolution. Some count nanoseconds, but forty at a time. */
static uint64_t clock_step(void)
{
    uint64_t step = UINT32_MAX;
    uint64_t before = port_clock();
    for (int reads = 0, seen = 0; reads < MAX_READS && seen < ROUNDS; reads++) {
        uint64_t now = port_clock();
        seen += now != before;
        step = now != before && now - before < step ? now - before : step;
        before = now;
    }
    return step;
}

/* The best round: the first finds the caches cold, and any may be interrupted. */
static uint64_t cost_of(void (*call)(struct selprof_block *), struct selprof_block *block,
                        int calls, uint64_t least_ticks)
{
    uint64_t best = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start = port_clock();
        uint64_t ticks;
        int batches = 0;
        do {
            call(block);
            ticks = port_clock() - start;
        } while (++batches < MAX_BATCHES && ticks < least_ticks);
        uint64_t cost = ((ticks + 1) << SELPROF_FRACTION_BITS) / (calls * batches);
        best = cost < best ? cost : best;
    }
    return best;
}

void selprof_calibrate(void)
{
    static const struct lone_site probe = LONE_SITE(SELPROF_SITE_TIMED);

    /* A context that is on no list, with every record that a call could want made beforehand. */
    struct context *context = selprof_new_context();
    struct selprof_block *block = context ? selprof_make_block(context, &probe.nest, 0) : NULL;
    const struct path *path = block ? selprof_make_path(&block->root) : NULL;
    struct {
        uint64_t row[SELPROF_ROW_BUCKETS];
        selprof_offset rows[SELPROF_ROWS];
    } *buckets = path ? selprof_allocate(sizeof *buckets) : NULL;
    if (!buckets)
        return;
    for (int i = 0; i < SELPROF_ROWS; i++)
        buckets->rows[i] = offset_of(buckets->row);
    histogram_of(path)->recorded.rows = offset_of(buckets->rows);
    *slot_of(&context->recorded.root, block->key) = offset_of(block);

    uint64_t least = MIN_STEPS * clock_step();
    context->stack.size = UINTPTR_MAX;
    selprof_set_context(context);
    selprof_profile->clocked_cost = cost_of(call_clocked, block, CLOCKED_CALLS, least);
    selprof_profile->unclocked_cost =
        cost_of(PORT_HAS_INLINE_PROBES ? call_unclocked : call_unclocked_portably, block,
                UNCLOCKED_CALLS, least);
    selprof_profile->counted_cost = cost_of(call_counted, block, UNCLOCKED_CALLS, least);
    selprof_set_context(&selprof_no_context);
}
