#include "cli/suggest/price.h"

/* With few of its callers selected, a function has to look up its own counters, which in the survey
 * it often shared with them. */
#define CALL_MARGIN 3
/* A brief call had a bare counter. Its full probe also keeps GCC from merging the body into the
 * code around it. */
#define BRIEF_MARGIN 2
/* How far the survey's own overhead may be above the stated one. */
#define OVERHEAD_MARGIN 1.5
/* Whatever the survey's probes cost, the program's own work is taken to be at least this share. */
#define LEAST_PLAIN_SHARE 0.25

/* These follow the runtime's throttle. The first two are in costs of one clocked call. */
#define SHORT_CALL 200
#define CLOCKING_GAP 1000
#define FREE_CALLS 65536
#define FEW_CALLS 1000
#define LEAST_SAMPLER_SHARE 0.01

double price_plain_ns(const struct model *survey)
{
    double work_ns = aggregate_work_ns(survey->whole);
    return fmax(work_ns - OVERHEAD_MARGIN * survey->whole->overhead_ns,
                LEAST_PLAIN_SHARE * work_ns);
}

static double clocked_calls(const struct model *survey, const struct row *row)
{
    double clocked_ns = survey->costs.clocked_ns, calls = row->sums.calls;
    if (survey->firmware_count || row->mean_ns > SHORT_CALL * clocked_ns)
        return calls;
    double length_ns = fmax(survey->whole->elapsed_ns, aggregate_work_ns(survey->whole));
    return fmin(calls, length_ns / (CLOCKING_GAP * clocked_ns));
}

bool price_may_be_sampled(const struct model *survey, const struct row *row)
{
    /* The throttle judges a recursive call by its own level. */
    const struct sums *sums = &row->sums;
    enum time_kind time = aggregate_work_kind(survey->whole);
    double work_ns = sums->flags & FLAG_RECURSIVE ? sums_self(sums, time) : sums_total(sums, time);
    return !survey->firmware_count && sums->calls > FEW_CALLS &&
           LEAST_PLAIN_SHARE * work_ns < SHORT_CALL * survey->costs.clocked_ns * sums->calls;
}

double price_of_row(const struct model *survey, const struct row *row, enum selection_mode mode)
{
    double calls = row->sums.calls + (BRIEF_MARGIN - 1) * (double)row->brief_calls;
    double clocked = mode == SELECTION_TIME ? row->sums.calls : clocked_calls(survey, row);
    return CALL_MARGIN * calls * survey->costs.unclocked_ns +
           OVERHEAD_MARGIN * clocked * survey->costs.clocked_ns;
}

/* Most of the survey's overhead that no function bears is its sampler's. */
double price_of_sampling(const struct model *survey)
{
    double upkeep_ns = aggregate_upkeep_ns(survey->whole);
    double share = fmax(upkeep_ns / aggregate_work_ns(survey->whole), LEAST_SAMPLER_SHARE);
    return FREE_CALLS * survey->costs.clocked_ns + share * price_plain_ns(survey);
}
