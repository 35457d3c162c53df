/* The runs of two builds, function by function: all that the formats of `diff` see. Times are in
 * nanoseconds, and a figure that is not known is NAN. */
#ifndef SELPROF_CLI_DIFF_COMPARISON_H
#define SELPROF_CLI_DIFF_COMPARISON_H

#include "cli/model/model.h"

enum side { SIDE_BEFORE, SIDE_AFTER, SIDES };

/* One function in one run. It is all zero if the run lacks the function. */
struct observation {
    double calls, total_ns, self_ns;
    double capped_ns;   /* the total, with the slowest calls cut down; NAN without a histogram */
    double probes_ns;   /* the systematic part of the error figure */
    double sampling_ns; /* the random part */
};

/* In the order in which they are listed. */
enum verdict {
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_NEW,
    VERDICT_VANISHED,
    VERDICT_UNTESTED, /* there is one run a side */
    VERDICT_NOISE,
    VERDICT_UNTIMED
};

struct change {
    struct function *function; /* as the last run that has it describes it */
    GArray *runs[SIDES];       /* struct observation, one for each run; NULL if none has it */
    bool sampled;
    GArray *metrics[SIDES]; /* summed over the runs */

    struct observation means[SIDES];
    enum verdict verdict;
    bool steady;             /* the verdict rests on the steady time, and not on the total */
    double judged_ns[SIDES]; /* whichever of the two that is */
    double noise_ns;         /* a smaller difference between those proves nothing */
    double p_value;          /* of that difference, corrected for the number of functions */
    bool fails;
};

struct comparison {
    struct {
        char *source;
        unsigned run_count;
        double elapsed_ns; /* of the mean run */
    } sides[SIDES];
    GPtrArray *changes; /* struct change; after verdict_give_all(), the most important first */
    GPtrArray *notes;
    GPtrArray *metrics; /* the names of those that some run has */
    double limit;       /* the rise that fails, as a share; NAN for none */
    unsigned tested_count, failed_count;
};

struct comparison *comparison_new(const char *before, const char *after);

/* Adds these rows of a finished model as one run. Add all runs of SIDE_BEFORE first. */
void comparison_add(struct comparison *comparison, enum side side, const struct model *run,
                    const GPtrArray *rows);

void comparison_free(struct comparison *comparison);

static inline bool comparison_sees_noise(const struct comparison *comparison)
{
    return comparison->sides[SIDE_BEFORE].run_count + comparison->sides[SIDE_AFTER].run_count > 2;
}

/* The rise as a share of the first figure; NAN if that is 0. */
double comparison_rise(double before, double after);

typedef struct comparison Comparison; /* g_autoptr() needs a name of one word */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

#endif
