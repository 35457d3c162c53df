/* The runs of two builds, function by function: all that the formats of `diff` see. Times are in
 * nanoseconds, and a figure that is not known is NAN. */
#ifndef SELPROF_CLI_DIFF_COMPARISON_H
#define SELPROF_CLI_DIFF_COMPARISON_H

#include "cli/model/model.h"

enum side { SIDE_BEFORE, SIDE_AFTER, SIDES };

/* One function in one run. It is all zero if the run lacks the function. Only doubles belong here.
 */
struct observation {
    double calls, total_ns, self_ns, running_ns, self_running_ns;
    double time_ns, own_ns; /* the total and the self time of the kind that is judged */
    double steady_ns;       /* `time_ns` without what disturbed it, as far as can be told */
    double probes_ns;       /* the systematic part of the error figure */
    double sampling_ns;     /* the random part */
};

/* In the order in which they are listed. */
enum verdict {
    VERDICT_SLOWER,
    VERDICT_NEW,
    VERDICT_FASTER,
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
    bool calls_changed; /* beyond doubt */
    bool calls_vary;    /* among the runs of one side */
    enum verdict verdict;
    bool steady;             /* the verdict rests on the steady time, and not on the total */
    double judged_ns[SIDES]; /* whichever of the two that is, in the typical run */
    double own_rise_ns;      /* the part of their difference that is the function's own */
    double noise_ns;         /* a smaller difference between those proves nothing */
    double p_value;          /* of that difference, corrected for the number of tests */
    bool fails;
};

struct comparison {
    struct {
        char *source;
        unsigned run_count;
        GArray *starts;    /* uint64_t: when each run began */
        double elapsed_ns; /* of the mean run */
        double work_ns;    /* that the judged functions ran in the mean run */
    } sides[SIDES];
    enum time_kind time;
    GPtrArray *changes; /* struct change; after verdict_give_all(), the most important first */
    GPtrArray *notes;
    GPtrArray *metrics; /* the names of those that some run has */
    double limit;       /* the rise that fails, as a share; NAN for none */
    bool in_turns;      /* so the runs are also compared in pairs */
    unsigned tested_count, failed_count;
    double unseen_rise; /* the most, as a share, that noise could hide in a large function */
};

struct comparison *comparison_new(const char *before, const char *after, enum time_kind time);

/* Adds these rows of a finished model as one run. Add all runs of SIDE_BEFORE first. */
void comparison_add(struct comparison *comparison, enum side side, const struct model *run,
                    const GPtrArray *rows);

void comparison_free(struct comparison *comparison);

static inline bool comparison_sees_noise(const struct comparison *comparison)
{
    return comparison->sides[SIDE_BEFORE].run_count + comparison->sides[SIDE_AFTER].run_count > 2;
}

static inline const struct observation *change_run(const struct change *change, enum side side,
                                                   unsigned run)
{
    return &g_array_index(change->runs[side], struct observation, run);
}

/* The rise as a share of the first figure; NAN if that is 0. */
double comparison_rise(double before, double after);

typedef struct comparison Comparison; /* g_autoptr() needs a name of one word */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

#endif
