#include "cli/model/costs.h"

#include <math.h>

/* The runtime times an unclocked probe alone, in a loop. Amid a program, the processor hides some
 * of it behind other work; but the more call paths take turns, the more it misses caches and
 * predictions. So the cost is this part of the measured one, and more for each bit of the calls'
 * entropy. A bare count is hidden alike, but has no look-up to miss. Both are fitted to whole
 * programs, as in bench/overhead.sh. */
#define UNHIDDEN_SHARE 0.5
#define SHARE_PER_BIT 0.22
/* The rare clocked call of a sampled function finds the runtime's code cold, and picks the next. */
#define RARELY_CLOCKED_FACTOR 2
/* What patch points add to a standby call, in clocked calls: see bench/standby.sh. */
#define PATCH_POINT_SHARE 0.35
/* Setup is left out of times, but the caches that it leaves cold cost about this part of it. */
#define SETUP_AFTERMATH_SHARE 0.2

static double from_fixed(uint64_t number)
{
    return ldexp(number, -SELPROF_FRACTION_BITS);
}

/* In bits: how hard it is to guess on which of its stack's paths a call is made. */
static double entropy_of_calls(const struct profile *profile)
{
    double all_calls = 0, all_bits = 0;
    for (guint thread = 0; thread < profile->threads->len; thread++) {
        GPtrArray *stacks = ((struct profile_thread *)profile->threads->pdata[thread])->stacks;
        for (guint each = 0; each < stacks->len; each++) {
            const struct profile_stack *stack = stacks->pdata[each];
            double calls = 0;
            for (guint index = 0; index < stack->nodes->len; index++) {
                const struct profile_node *node = stack_node(stack, index);
                if (node->site_flags & SELPROF_SITE_BRIEF || !node->calls)
                    continue;
                calls += node->calls;
                all_bits -= node->calls > 1 ? node->calls * log2(node->calls) : 0;
            }
            all_calls += calls;
            all_bits += calls ? calls * log2(calls) : 0;
        }
    }
    return all_calls ? fmax(all_bits, 0) / all_calls : 0;
}

struct calibration calibration_of(const struct profile *profile)
{
    const struct selprof_header *header = &profile->header;
    double ns_per_tick = from_fixed(header->ns_per_tick);
    double entropy = entropy_of_calls(profile);
    double amid_program = profile->firmware_start ? 1 : UNHIDDEN_SHARE + SHARE_PER_BIT * entropy;
    return (struct calibration){
        .ns_per_tick = ns_per_tick,
        .sampler_share = from_fixed(header->sampler_share),
        .entropy = entropy,
        .is_firmware = profile->firmware_start,
        .has_running = !isnan(profile->cpu_ns),
        .costs = {.clocked_ns = from_fixed(header->clocked_cost) * ns_per_tick,
                  .unclocked_ns = from_fixed(header->unclocked_cost) * ns_per_tick * amid_program,
                  .counted_ns =
                      from_fixed(header->counted_cost) * ns_per_tick * fmin(amid_program, 1)},
    };
}

double probe_cost_of(const struct calibration *calibration, const struct profile_node *node)
{
    const struct probe_costs *costs = &calibration->costs;
    bool is_patched = node->site_flags & SELPROF_SITE_STANDBY && !calibration->is_firmware;
    double points_ns = is_patched ? node->calls * PATCH_POINT_SHARE * costs->clocked_ns : 0;
    if (node->site_flags & SELPROF_SITE_BRIEF)
        return node->site_flags & SELPROF_SITE_FREE ? 0
                                                    : node->calls * costs->counted_ns + points_ns;
    double other_calls = fmax((double)node->calls - node->clocked_calls, 0);
    double rare_calls = fmin(node_extras(node)->picked_calls, node->clocked_calls);
    return (node->clocked_calls + rare_calls * (RARELY_CLOCKED_FACTOR - 1)) * costs->clocked_ns +
           other_calls * costs->unclocked_ns + points_ns +
           (node->setup + SETUP_AFTERMATH_SHARE * node->setup_left_out) * calibration->ns_per_tick;
}

/* Setup is wall time, in which the thread may be preempted or wait for a lock. */
double running_cost_of(const struct calibration *calibration, const struct profile_node *node,
                       double self_running)
{
    bool is_known = calibration->has_running && !calibration->is_firmware;
    double waiting = is_known ? fmax(node->setup - fmax(self_running, 0), 0) : 0;
    return probe_cost_of(calibration, node) +
           (node->setup_left_out - waiting) * calibration->ns_per_tick;
}
