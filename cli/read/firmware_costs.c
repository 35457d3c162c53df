#include "cli/read/firmware_costs.h"

#include <math.h>

/* The runtime measures what an instruction takes. These are the instructions that it cannot clock;
 * the tests hold the sum to the measured overhead. */
static const double counter_instructions[SELPROF_COUNTER_KIND_MASK + 1] = {
    [SELPROF_COUNTER_IN_LINE] = 8, [SELPROF_COUNTER_CALLED] = 17, [SELPROF_COUNTER_STANDBY] = 65};
#define CALLER_INSTRUCTIONS 30 /* more at the exit of a call that has made others */
/* Those of a slow operation before and after its readings of the clock: so many, and this share of
 * a call's fast probes, which tells the instruction set. */
#define SLOW_ENDS_INSTRUCTIONS 70
#define SLOW_ENDS_SHARE 0.85

#define SPACE_MARGIN 1.5
#define SPARE_FRAMES 384
#define SPACE_STEP 256
#define MOST_PATHS 16384

/* The number of paths that would be expected to set this many bits. */
static unsigned count_lost_paths(const struct selprof_firmware_header *header)
{
    const unsigned bytes = sizeof header->lost_paths;
    unsigned set = 0, paths = 0;
    for (unsigned index = 0; index < bytes; index++)
        set += __builtin_popcount(header->lost_paths[index]);
    for (double expected = 0; expected < set && paths < MOST_PATHS;) {
        paths += 1 + paths / 32;
        expected = 0;
        for (int bit = 0; bit < CHAR_BIT; bit++)
            expected += bytes * (1 - pow(1 - ldexp(1.0 / bytes, -1 - bit), paths));
    }
    return paths;
}

static uint64_t lacking_bytes(struct selprof_firmware_area area)
{
    return area.start ? 0 : area.length * SELPROF_LINK_UNIT;
}

static uint64_t needed_bytes(const struct selprof_firmware_header *header)
{
    double bytes = header->capacity + lacking_bytes(header->ring) +
                   lacking_bytes(header->histograms) +
                   SPACE_MARGIN * SELPROF_CELL * count_lost_paths(header) + SPARE_FRAMES;
    return ceil(bytes / SPACE_STEP) * SPACE_STEP;
}

static GPtrArray *list_nodes(const struct profile *profile, GHashTable *callers)
{
    GPtrArray *nodes = g_ptr_array_new();
    for (guint thread = 0; thread < profile->threads->len; thread++) {
        const GPtrArray *stacks =
            ((struct profile_thread *)profile->threads->pdata[thread])->stacks;
        const struct profile_stack *stack = stacks->len ? stacks->pdata[0] : NULL;
        for (guint index = 0; stack && index < stack->nodes->len; index++) {
            const struct profile_node *node = stack_node(stack, index);
            g_ptr_array_add(nodes, (void *)node);
            if (node->parent != PROFILE_NO_NODE &&
                node->calls >= stack_node(stack, node->parent)->calls / 2)
                g_hash_table_add(callers, (void *)stack_node(stack, node->parent));
        }
    }
    return nodes;
}

void firmware_costs_estimate(struct profile *profile, const struct selprof_firmware_header *header,
                             const double *counts)
{
    if (header->flags & SELPROF_FIRMWARE_FULL)
        profile->firmware.needed_bytes = needed_bytes(header);
    double samples = MAX(header->cost_samples, 1);
    double instruction = fmax(header->cost - 2.0 * header->clock_cost, 0) / samples /
                         MAX(header->cost_instructions, 1);
    double counted = 0, counting = 0;
    for (unsigned kind = 0; kind < G_N_ELEMENTS(counter_instructions); kind++) {
        counted += counter_instructions[kind] ? counts[kind] : 0;
        counting += counts[kind] * counter_instructions[kind] * instruction;
    }
    profile->header.counted_cost =
        ldexp(counted ? counting / counted : counter_instructions[0] * instruction,
              SELPROF_FRACTION_BITS);

    /* Each slow probe gets an even part of all slow work, in place of half the fast cost. */
    double call = header->cost / samples;
    double ends = SLOW_ENDS_INSTRUCTIONS + SLOW_ENDS_SHARE * header->cost_instructions;
    double slow = header->slow_ticks +
                  header->slow_operations * (ends * instruction + header->clock_cost / samples);
    double operation = slow / MAX(header->slow_operations, 1);
    g_autoptr(GHashTable) callers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) nodes = list_nodes(profile, callers);
    for (guint index = 0; index < nodes->len; index++) {
        struct profile_node *node = nodes->pdata[index];
        double operations = fmin(node->setup, operation ? slow / operation : 0);
        double ticks = operations * fmax(operation - call / 2, 0);
        if (node->setup < node->calls && g_hash_table_contains(callers, node))
            ticks += node->calls * CALLER_INSTRUCTIONS * instruction;
        slow = fmax(slow - operations * operation, 0);
        node->setup = fmin(ticks, 0x1p62);
    }
    double ns_per_tick = 1e9 / header->hertz;
    profile->header.upkeep_ns = fmin(slow * ns_per_tick, 0x1p62);
    profile->firmware.upkeep_share =
        fmin((slow + counting) * ns_per_tick / fmax(profile->cpu_ns, 1), 1);
}
