#include "cli/model/sums.h"

#include <math.h>

const char *const time_kind_names[] = {"wall", "running", "waiting", NULL};

void sums_add(struct sums *sums, const struct sums *more)
{
    sums->calls += more->calls;
    sums->total_ns += more->total_ns;
    sums->self_ns += more->self_ns;
    sums->running_ns += more->running_ns;
    sums->self_running_ns += more->self_running_ns;
    sums->flags |= more->flags;
    metrics_add(&sums->metrics, more->metrics);
}

/* A whole of NAN sets no limit. */
static double part_of(double part_ns, double whole_ns)
{
    return fmin(fmax(part_ns, 0), whole_ns);
}

void sums_finish(struct sums *sums, bool has_running)
{
    sums->self_ns = part_of(sums->self_ns, sums->total_ns);
    sums->running_ns = isnan(sums->total_ns) ? NAN : part_of(sums->running_ns, sums->total_ns);
    double waiting_ns = sums_total(sums, TIME_WAITING);
    sums->self_running_ns = fmax(sums->self_running_ns, sums->self_ns - waiting_ns);
    sums->self_running_ns = part_of(sums->self_running_ns, fmin(sums->self_ns, sums->running_ns));
    if (!has_running)
        sums->running_ns = sums->self_running_ns = NAN;
}
