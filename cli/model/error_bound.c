#include "cli/model/error_bound.h"

#include <math.h>

/* What a probe costs amid a program is known to within this factor. */
#define PROBE_MARGIN 1.5
#define FIRMWARE_PROBE_MARGIN 1.2 /* such a processor hides nothing behind other work */
/* Up to this part of a call's probes may show in its own time, and as much in its caller's. */
#define BORDER_SHARE (2.0 / 3)
/* Probes move a function's code and change its registers, which alone changes its time a little. */
#define MOVED_CODE_SHARE 0.01
/* A brief call hides its own few instructions, taken to be this many unclocked probes long. */
#define BRIEF_CALL_PROBES 4
/* A brief call may also miss the cache. Its caller's self time bounds that. */
#define CACHE_MISS_NS 200.0
/* Beside a bias, this part of the sampling error keeps the confidence at 95%. */
#define ONE_SIDED_SHARE 0.88
/* A call that is shorter than this many times its probes' cost mostly measures the clock. */
#define SHORTEST_CLOCKABLE 5

static double border_cost_of(const struct calibration *calibration, const struct profile_node *node)
{
    double setup_ns = node->setup * calibration->ns_per_tick;
    double cost_ns = probe_cost_of(calibration, node) - setup_ns;
    return setup_ns + (node->site_flags & SELPROF_SITE_BRIEF ? cost_ns : cost_ns * BORDER_SHARE);
}

struct beneath *error_bound_survey(const struct calibration *calibration,
                                   const struct profile_stack *stack,
                                   const struct outcome *outcomes)
{
    struct beneath *all = g_new0(struct beneath, stack->nodes->len);
    for (guint index = stack->nodes->len; index--;) {
        const struct profile_node *node = stack_node(stack, index);
        if (node->parent == PROFILE_NO_NODE)
            continue;
        struct beneath *caller = &all[node->parent];
        double cost_ns = probe_cost_of(calibration, node);
        caller->cost_ns += cost_ns + all[index].cost_ns;
        caller->callees_cost_ns += border_cost_of(calibration, node);
        caller->callees_squares += outcomes[index].sample_squares;
        caller->callees_running_squares += outcomes[index].running_squares;
        caller->callees_gap = fmax(caller->callees_gap, outcomes[index].sample_gap);
        caller->callees_doubt += outcomes[index].doubt;
    }
    return all;
}

/* Probes only add, and no more than the running time that holds them. The sampler adds only where
 * it has taken the processor. */
static void add_probes(struct error_terms *terms, const struct calibration *calibration,
                       double cost_ns, double ticks, double running_ticks, double counting_share)
{
    double wall_ns = fmax(ticks, 0) * calibration->ns_per_tick;
    double running_ns = fmin(fmax(running_ticks, 0) * calibration->ns_per_tick, wall_ns);
    double displaced_ns = calibration->sampler_share * running_ns;
    if (calibration->has_running)
        displaced_ns = fmin(displaced_ns, wall_ns - running_ns);
    double proportional_ns = MOVED_CODE_SHARE * running_ns + displaced_ns;
    terms->probes_ns += (calibration->is_firmware ? FIRMWARE_PROBE_MARGIN : PROBE_MARGIN) *
                            (cost_ns + counting_share * running_ns) +
                        proportional_ns;
    terms->proportional_ns += proportional_ns;
    terms->displaced_ns += displaced_ns;
}

static void add_samples(struct error_terms *terms, double ns_per_tick, double squares,
                        double running_squares, double gap, double doubt)
{
    terms->sample_squares += squares * ns_per_tick * ns_per_tick;
    terms->running_squares += running_squares * ns_per_tick * ns_per_tick;
    terms->sample_gap_ns = fmax(terms->sample_gap_ns, gap * ns_per_tick);
    terms->doubt_ns += doubt * ns_per_tick;
}

void error_bound_add_node(struct row *row, const struct calibration *calibration,
                          const struct profile_node *node, const struct outcome *outcome,
                          const struct beneath *beneath, double caller_self_ns,
                          double counting_share)
{
    double ns_per_tick = calibration->ns_per_tick;
    if (node->site_flags & SELPROF_SITE_BRIEF) {
        row->terms.hidden_ns +=
            fmax(outcome->calls * calibration->costs.unclocked_ns * BRIEF_CALL_PROBES,
                 fmin(caller_self_ns, outcome->calls * CACHE_MISS_NS));
        return;
    }
    double inner_ns = border_cost_of(calibration, node);
    add_probes(&row->self_terms, calibration, inner_ns + beneath->callees_cost_ns, outcome->self,
               outcome->self_running, counting_share);
    /* An unclocked call's self time has samples of its own. A clocked one's loses its callees'. */
    double squares = beneath->callees_squares + outcome->sample_squares;
    double running_squares = beneath->callees_running_squares + outcome->running_squares;
    if (outcome->unclocked && node->sampled_self >= 0) {
        /* Samples with waiting in them weigh more than the gap. */
        double weight = node_extras(node)->sampled_total
                            ? fmax(outcome->sample_squares / node_extras(node)->sampled_total,
                                   outcome->sample_gap)
                            : outcome->sample_gap;
        bool is_bounded = !node_is_shared(node);
        squares = fmin(node->sampled_self * weight, is_bounded ? squares : INFINITY);
        running_squares =
            fmin(fmin(node->sampled_self, fmax(outcome->self_running, 0)) * outcome->sample_gap,
                 is_bounded ? running_squares : INFINITY);
    }
    add_samples(&row->self_terms, ns_per_tick, squares, running_squares,
                fmax(outcome->sample_gap, beneath->callees_gap),
                outcome->doubt + beneath->callees_doubt);
    if (outcome->reenters)
        return;

    struct error_terms *terms = &row->terms;
    add_probes(terms, calibration, inner_ns + beneath->cost_ns, outcome->total, outcome->running,
               counting_share);
    if (outcome->unclocked || node_extras(node)->sampled_total)
        add_samples(terms, ns_per_tick, outcome->sample_squares, outcome->running_squares,
                    outcome->sample_gap, outcome->doubt);
    terms->clocked_calls += node->clocked_calls;
    terms->clocked_ns += node->total * ns_per_tick;
    terms->unsampled_calls += outcome->unsampled;
}

double error_bound_of_samples(const struct error_terms *terms)
{
    return hypot(terms->doubt_ns, sampling_error(terms->sample_squares, terms->sample_gap_ns));
}

/* The probes make a time too long, and hidden calls too short, so only one of the two counts. With
 * such a bias, chance can take the time out of bounds on only one side. */
static double error_of(const struct error_terms *terms, double time_ns, double hidden_ns)
{
    double bias_ns = fmax(fmin(terms->probes_ns, time_ns), hidden_ns);
    double chance_ns = error_bound_of_samples(terms);
    return fmax(bias_ns + ONE_SIDED_SHARE * chance_ns, hypot(bias_ns, chance_ns));
}

/* The truth lies within the processor time. */
static double running_error_of(struct error_terms terms, double running_ns, double hidden_ns,
                               double cpu_ns)
{
    terms.probes_ns -= terms.displaced_ns;
    terms.sample_squares = terms.running_squares;
    return isnan(running_ns) ? NAN
                             : fmin(error_of(&terms, running_ns, hidden_ns),
                                    isnan(cpu_ns) ? INFINITY : fmax(cpu_ns, running_ns));
}

void error_bound_finish(struct row *row, const struct aggregate *aggregate)
{
    const struct error_terms *terms = &row->terms;
    double hidden_ns = terms->hidden_ns;
    if (terms->clocked_calls)
        hidden_ns += terms->clocked_ns / terms->clocked_calls * terms->unsampled_calls;
    const struct sums *sums = &row->sums;
    double blurred_ns = sums->flags & FLAG_MERGED ? aggregate->merged_sampled_ns : 0;
    row->error_ns = error_of(terms, sums->total_ns, hidden_ns) + blurred_ns;
    row->self_error_ns = error_of(&row->self_terms, sums->self_ns, hidden_ns);
    row->running_error_ns =
        running_error_of(*terms, sums->running_ns, hidden_ns, aggregate->cpu_ns) + blurred_ns;
    row->self_running_error_ns =
        running_error_of(row->self_terms, sums->self_running_ns, hidden_ns, aggregate->cpu_ns);
    /* Both a time and the truth lie within the run. */
    double *errors[] = {&row->error_ns, &row->self_error_ns, &row->running_error_ns,
                        &row->self_running_error_ns};
    for (size_t index = 0; index < G_N_ELEMENTS(errors); index++)
        if (*errors[index] > aggregate->busy_ns)
            *errors[index] = aggregate->busy_ns;
}

bool is_too_short_to_clock(const struct row *row, const struct probe_costs *costs)
{
    return row->function->mode == SELECTION_TIME &&
           row->mean_ns < SHORTEST_CLOCKABLE * costs->clocked_ns;
}
