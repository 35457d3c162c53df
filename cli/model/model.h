/* A run, merged from its profiles: all that a format sees. Times are in nanoseconds, and one that
 * was not measured is NAN. Its size follows the functions and call paths, not the files. */
#ifndef SELPROF_CLI_MODEL_MODEL_H
#define SELPROF_CLI_MODEL_MODEL_H

#include <math.h>

#include "cli/model/costs.h"
#include "cli/model/functions.h"
#include "cli/model/histogram.h"
#include "cli/model/sums.h"
#include "cli/model/team.h"
#include "cli/read/profile.h"

enum flag {
    FLAG_SAMPLED = 1,      /* some of the time is sampled, or was too brief to take */
    FLAG_BRIEF = 2,        /* some calls are shorter than a probe: their time is the caller's */
    FLAG_RECURSIVE = 4,    /* some calls began within another of the same function */
    FLAG_MERGED = 8,       /* some calls came past the size limit, by an unknown path */
    FLAG_APPROXIMATE = 16, /* some call ended unseen, and was clocked until that showed */
    FLAG_TOO_SHORT = 32,   /* a `time` function whose calls take little longer than their probes */
    FLAG_TIMED = 64,       /* some calls add to the total */
    FLAG_SAMPLED_SELF = 128,  /* samples split the total between the function and its callees */
    FLAG_COUNTED = 256,       /* some calls were only counted, while others have a time */
    FLAG_OPTIMISED = 512,     /* GCC has saved some of the calls that the source makes */
    FLAG_DISPUTED = 1024,     /* its clocked calls took far longer than the sampler found */
    FLAG_STARVED = 2048,      /* the sampler could not run, so clocked calls stand in for it */
    FLAG_SWITCHED_OFF = 4096, /* a survey found it too hot: its time is its caller's */
    FLAG_LACKS_CALLS = 8192   /* and nothing counted its calls after that */
};

/* The flags that a self time bears: a clocked total less sampled callees is itself sampled. */
static inline unsigned flags_of_self(unsigned flags)
{
    return flags & FLAG_SAMPLED_SELF ? flags | FLAG_SAMPLED : flags;
}

/* What an error figure is made of; see error_bound.c. */
struct error_terms {
    double probes_ns;         /* the probes' cost within the time */
    double proportional_ns;   /* of that, what is a share of the time itself */
    double sample_squares;    /* in square nanoseconds */
    double running_squares;   /* the same, of the running time alone */
    double displaced_ns;      /* of `proportional_ns`, what is waiting */
    double sample_gap_ns;     /* the widest */
    double hidden_ns;         /* the most that brief calls may have taken */
    double doubt_ns;          /* where clocked calls stand in for samples, or dispute them */
    uint64_t unsampled_calls; /* neither clocked nor seen by a sampler */
    uint64_t clocked_calls;
    double clocked_ns;
};

/* One function's figures within an aggregate. */
struct row {
    struct function *function;
    struct sums sums;
    uint64_t unwound, open;
    uint64_t brief_calls, counted_calls;
    uint64_t all_calls; /* by the compiled-in counter of `count standby`; they include `calls` */
    double error_ns, self_error_ns;
    double running_error_ns, self_running_error_ns;
    double overhead_ns; /* what its own probes cost */
    /* Of the functions whose time a survey gave to it, the busiest on one path while that was on.
     */
    struct function *switched_off_callee;
    double switched_off_callee_ns;
    double inherited_ns; /* of the total, the time of calls from before a fork, or borrowed */
    struct team *team;   /* of a parallel region; may be NULL */
    double work_ns;      /* of such a region, in a group of one thread; see struct team */
    bool resumes;        /* it is a coroutine, whose durations are those of its resumptions */
    double mean_ns, stddev_ns, min_ns, p50_ns, p90_ns, p99_ns, max_ns;
    double max_running_ns;       /* in firmware: of one call, less its callees' probes */
    struct histogram *durations; /* may be NULL */
    bool lacks_durations;        /* some profile had no space for its histogram */
    bool shares_durations;       /* some histogram also holds calls from outside the scope */
    struct error_terms terms, self_terms;
    GHashTable *values; /* see values.h; may be NULL */
    GArray *slowest;    /* struct slow_call of slowest.h, the longest first; may be NULL */
    unsigned index;     /* in the aggregate's `rows` */
};

/* A forked child has time in functions that it never called. */
static inline bool row_has_run(const struct row *row)
{
    return row->sums.calls || row->sums.total_ns > 0;
}

/* Of the total or the self time. A waiting time has the error of the wall time. */
static inline double row_error_ns(const struct row *row, bool of_self, enum time_kind kind)
{
    if (kind == TIME_RUNNING)
        return of_self ? row->self_running_error_ns : row->running_error_ns;
    return of_self ? row->self_error_ns : row->error_ns;
}

struct edge {
    struct row *caller; /* NULL for none */
    struct row *callee;
    struct sums sums;
};

/* Direct recursion is folded into the path that it starts from. A path that re-enters a function
 * through others stands for all depths, and has no total. */
struct call_path {
    struct call_path *parent; /* NULL for the outermost */
    struct row *row;
    struct sums sums;
    uint64_t folded_calls; /* of its calls, those of the direct recursion */
    /* The total and its running part; without a total, those of all that lies beneath. */
    double extent_ns, running_extent_ns;
    unsigned index;                     /* in the aggregate's `paths` */
    unsigned first_child, next_sibling; /* for aggregate_path() alone */
};

/* Which process it is, and where it ran. */
struct process_identity {
    struct job *job;  /* NULL outside one */
    const char *host; /* interned */
    uint32_t rank;
    uint32_t pid; /* 0 for firmware, and for threads of several processes */
};

/* The whole run, one process or rank, or one thread. */
struct aggregate {
    char *name;                    /* the program's or the thread's; NULL for the whole run */
    char *origin;                  /* identifies it across readings of a live run */
    struct process_identity where; /* of a rank's first process */
    uint32_t tid;
    bool is_remainder;      /* it stands for all threads past the first few hundred */
    unsigned process_count; /* only by process */
    unsigned ended_processes;
    uint64_t ended_threads; /* that are known to have ended with their processes */
    uint64_t thread_count;
    double elapsed_ns;  /* summed over processes */
    double busy_ns;     /* the same, or more where threads ran side by side: this is 100% */
    double overhead_ns; /* what the probes and the runtime cost */
    double merged_sampled_ns;
    double cpu_ns;     /* processor time; NAN if some profile does not tell running from waiting */
    double waiting_ns; /* within the outermost calls; set when it is finished */

    GPtrArray *rows;  /* struct row; a whole run has one for every probed function */
    GPtrArray *edges; /* struct edge */
    GPtrArray *paths; /* struct call_path, each after its parent; empty unless asked for */
    GHashTable *row_index, *edge_index, *path_index; /* a finished group has none */
};

static inline bool aggregate_has_running(const struct aggregate *aggregate)
{
    return !isnan(aggregate->cpu_ns);
}

/* The time that is 100%. */
static inline double aggregate_whole_ns(const struct aggregate *aggregate, enum time_kind kind)
{
    return kind == TIME_WALL      ? aggregate->busy_ns
           : kind == TIME_RUNNING ? aggregate->cpu_ns
                                  : aggregate->waiting_ns;
}

/* The time that shows what keeps the processor busy: running time, if that was measured. */
static inline enum time_kind aggregate_work_kind(const struct aggregate *aggregate)
{
    return aggregate_has_running(aggregate) ? TIME_RUNNING : TIME_WALL;
}

/* What overhead and budgets are shares of. */
static inline double aggregate_work_ns(const struct aggregate *aggregate)
{
    return aggregate_whole_ns(aggregate, aggregate_work_kind(aggregate));
}

/* The overhead that no function bears. */
static inline double aggregate_upkeep_ns(const struct aggregate *aggregate)
{
    double upkeep_ns = aggregate->overhead_ns;
    for (guint index = 0; index < aggregate->rows->len; index++)
        upkeep_ns -= ((const struct row *)aggregate->rows->pdata[index])->overhead_ns;
    return upkeep_ns;
}

/* GROUP_BY_FIRST_THREADS is a request to model_new(): by thread, with all past the first few
 * hundred as one. */
enum grouping { GROUP_NONE, GROUP_BY_PROCESS, GROUP_BY_THREAD, GROUP_BY_FIRST_THREADS };

/* What a model keeps only on request, because it can be large. With groups, they alone have the
 * call paths. A summary even lacks the groups of a job with many ranks.
 * DETAIL_BROWSING has the whole run's call paths and the callers of its slowest calls, and the
 * groups' call paths if there are several groups. */
enum detail {
    DETAIL_NONE,
    DETAIL_SUMMARY,
    DETAIL_PATHS,
    DETAIL_TIMELINE,
    DETAIL_SLOWEST,
    DETAIL_BROWSING
};

/* The part of a run that a model is of. All zero is the whole. */
struct scope {
    const struct selection *under; /* only the calls of these functions, and all beneath them */
    char **under_rules;            /* as the user wrote them */
    char **threads;                /* only the threads whose name or number matches such a glob */
};

static inline bool scope_is_whole(const struct scope *scope)
{
    return !scope->under && !scope->threads;
}

/* An aggregate's `busy_ns`, from its elapsed time and that in its outermost calls. */
static inline double busy_time(const struct scope *scope, double elapsed_ns, double probed_ns)
{
    return scope->under ? probed_ns : fmax(elapsed_ns, probed_ns);
}

/* What a command wants of a model. All that it points to outlives the model. */
struct request {
    enum grouping grouping;
    enum detail detail;
    struct scope scope;
    const struct query *kept_rows; /* a finished group keeps only these; NULL for all */
    bool needs_running;            /* a run without running times is an error */
};

struct unmatched_rule {
    const char *path;
    unsigned line;
    char *text;
};

struct model {
    enum grouping grouping;
    enum detail detail;
    bool folds_threads;
    struct scope scope;
    GHashTable *under_matches;    /* struct function -> whether the scope's `under` selects it */
    uint64_t inseparable_threads; /* in records of which the scope may name only a part */
    const struct query *kept_rows;
    bool awaits_window;     /* so groups stay open until the model is finished */
    unsigned closed_groups; /* the first of `groups`, to which nothing more is added */

    struct functions *functions;
    struct aggregate *whole;
    GPtrArray *groups;         /* struct aggregate, by `grouping` */
    GPtrArray *jobs;           /* struct job, of job.h */
    struct cohort *standalone; /* the processes that are not among several ranks; see spread.h */
    GPtrArray *tracks;         /* struct track, of timeline.h */
    GArray *unmatched_rules;   /* struct unmatched_rule */
    GPtrArray *sources;        /* the files and folders that were named */
    GPtrArray *programs;       /* their distinct names */
    GPtrArray *metrics;        /* the names of those that some function has */
    GArray *all_metrics;       /* summed over all functions, to tell which were measured */
    struct probe_costs costs;  /* the highest of any process */
    uint64_t start_unix_ns;    /* of the first process */
    double unplaced_share; /* of a process's processor time, at most: it may be another fiber's */
    double window_ns;      /* if not 0, the figures are only of this long a part of the run */
    bool was_reset;        /* that part begins at a reset */
    unsigned process_count;
    unsigned running_count;           /* processes that were seen to be running */
    unsigned unfinished_count;        /* the others that had not reached exit() */
    unsigned ended_unfinished_count;  /* of those, the ones that are known to have ended */
    unsigned lost_count;              /* forked children that could not be recorded */
    unsigned profile_flags;           /* of any profile */
    unsigned merged_count;            /* those that reached the size limit */
    unsigned incomplete_count;        /* those whose file could not grow */
    struct profile_firmware firmware; /* summed */
    unsigned firmware_count;
    struct board *board;         /* see board.h */
    unsigned blank_count;        /* files left out, of processes stopped while starting */
    GPtrArray *selection_errors; /* the parser's, for recorded selections that it rejects */
};

/* A sole group would only repeat the whole run's paths, so it gets none until a second opens. */
static inline bool model_defers_paths(const struct model *model)
{
    return model->detail == DETAIL_BROWSING && !model->awaits_window && model->groups->len == 1;
}

static inline bool model_keeps_paths(const struct model *model, const struct aggregate *aggregate)
{
    if (model->detail == DETAIL_BROWSING)
        return aggregate == model->whole || !model_defers_paths(model);
    return model->detail == DETAIL_PATHS &&
           (model->grouping == GROUP_NONE || aggregate != model->whole);
}

static inline bool model_is_live_window(const struct model *model)
{
    return model->window_ns && !model->was_reset;
}

#endif
