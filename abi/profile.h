/* The profile: one process image's counters, as they lie in its mapped file.
 *
 * Numbers are little-endian, records are aligned to 8 bytes, and times are ticks of the
 * profile's clock. A record is complete before it is linked in, so the file can be read at any
 * instant. The runtime may keep state of its own behind any record. docs/format.md says how the
 * figures of a report follow from these records. */
#ifndef SELPROF_ABI_PROFILE_H
#define SELPROF_ABI_PROFILE_H

#include "abi/metrics.h"
#include "abi/values.h"

#define SELPROF_MAGIC "selprof\n"
#define SELPROF_FORMAT 2
#define SELPROF_SUFFIX ".selprof"
/* A reset leaves a copy of the profile, under its name plus this. Reports subtract the copy. */
#define SELPROF_BASELINE_SUFFIX ".reset"
/* An archive has this in its name, after a dot, where another profile has its process's number. */
#define SELPROF_ARCHIVE_WORD "ended-"
#define SELPROF_OUT_VARIABLE "SELPROF_OUT"
#define SELPROF_FORWARDED_OUT_VARIABLE "OMPI_SELPROF_OUT" /* mpirun takes OMPI_* to other hosts */
#define SELPROF_SIZE_VARIABLE "SELPROF_MAX_SIZE"
#define SELPROF_DEFAULT_FOLDER "selprof.data"

/* Rates and costs are fixed-point numbers with this many bits after the point. */
#define SELPROF_FRACTION_BITS 24

enum selprof_profile_flag {
    SELPROF_PROFILE_EXITED = 1,     /* the process reached exit() */
    SELPROF_PROFILE_FORKED = 2,     /* it began at a fork, inside calls that it did not enter */
    SELPROF_PROFILE_MERGED = 4,     /* it has merged blocks */
    SELPROF_PROFILE_INCOMPLETE = 8, /* the file could not grow, and some calls are missing */
    SELPROF_PROFILE_LACKS_HISTOGRAMS = 16, /* some have no rows, for lack of space */
    SELPROF_PROFILE_LACKS_TIMES = 32,      /* some nodes with calls have no path */
    SELPROF_PROFILE_LACKS_CALLERS = 64,    /* some blocks are SELPROF_MERGED_CALLERS */
    SELPROF_PROFILE_LACKS_RUNNING = 128,   /* a processor clock could not be read */

    /* On Linux, the clock is one of these counters, or else CLOCK_MONOTONIC. */
    SELPROF_PROFILE_TSC = 256,
    SELPROF_PROFILE_CNTVCT = 512,

    SELPROF_PROFILE_ARCHIVE = 1024 /* the sum of the profiles of ended processes */
};

/* A process's rank in an MPI or Slurm job, which its children share. All 0 outside a job. */
struct selprof_rank {
    uint64_t job;    /* the same in all ranks of one launch, and in no other */
    uint32_t number; /* from 0 */
    uint32_t count;  /* of the job's ranks; 0 if the launcher does not tell */
};

/* A file's length says, without a new block, that a full disk has kept later figures from it. */
#define SELPROF_FILE_PAGE UINT64_C(4096)
#define SELPROF_STALE_REMAINDER (SELPROF_FILE_PAGE - 3)

static inline int selprof_is_stale(uint64_t length)
{
    return length % SELPROF_FILE_PAGE == SELPROF_STALE_REMAINDER;
}

/* A profile that has extents is those, put end to end. They lie in the file in that order, and only
 * the last can change its size. A hole takes no space in the file, and reads as zeros. */
#define SELPROF_EXTENT_UNIT 65536
#define SELPROF_MAX_EXTENTS 100
#define SELPROF_HOLE UINT32_MAX /* as a position */

struct selprof_extent {
    uint32_t position, size; /* in SELPROF_EXTENT_UNIT */
};

/* A forked child may reuse the profile of an ended one. The header then describes the latest. */
struct selprof_header {
    char magic[8];
    uint32_t format;
    uint32_t flags;
    selprof_address base; /* of this header */
    uint32_t size;        /* bytes in use; a shorter file is cut off */
    uint32_t size_limit;  /* at present; the default one grows */
    uint32_t pid, parent_pid;
    selprof_offset modules, threads, contexts;
    uint32_t sampler_share; /* of one processor, that the sampler has used */

    uint64_t created_unix_ns; /* by the file system's clock, which its hosts share; or 0 */
    uint64_t start_unix_ns;
    uint64_t start;
    uint64_t latest; /* the process was running then; a context's `latest` may be later */
    uint64_t ns_per_tick;

    /* What one call adds, in ticks, as measured in this process. */
    uint64_t clocked_cost, unclocked_cost, counted_cost;
    uint64_t sample_gap; /* the mean ticks between the latest samples; 0 without a sampler */

    struct selprof_rank rank;
    char program[128];
    char host[72];

    /* The rest is 0 in format 1. */
    uint64_t idle;               /* the ticks since `start` in which no process used the profile */
    uint32_t earlier_processes;  /* that used it before this one */
    uint32_t earlier_unfinished; /* of those, the ones that did not reach exit() */
    uint32_t lost_children;      /* forked children for which no profile could be made */
    uint32_t next_in_file;       /* an embedded profile, in SELPROF_EXTENT_UNIT; 0 is none */
    selprof_offset attachments;
    selprof_offset extents;  /* an array, within the first of them */
    uint32_t extent_count;   /* 0 if the profile is the file, as it lies */
    selprof_offset absorbed; /* of an archive: a struct selprof_absorbed */

    uint64_t cpu_ns;        /* the processor time of the profile's processes, when last read */
    uint64_t cpu_offset_ns; /* added to the present process's clock, it gives a newer `cpu_ns` */
    uint64_t upkeep_ns;     /* of that, the runtime's: its start and end, forks and the sampler */
    /* Ticks of running time, in long stretches within which some fiber switched unseen. */
    uint64_t unplaced_running;
};

/* Followed by a selprof_absorbed_key() for each of the files that were last added to an archive. If
 * one is still there, a reader leaves it out. */
struct selprof_absorbed {
    uint64_t count;
};

static inline uint64_t selprof_absorbed_key(const struct selprof_header *header)
{
    return header->start ^ (uint64_t)header->pid << 40;
}

/* Figures that only some records have. A reader skips the kinds that it does not know, so a new
 * kind needs no new format. */
enum selprof_attachment_kind {
    SELPROF_ATTACHED_SAMPLES = 1,   /* to a path: struct selprof_samples */
    SELPROF_ATTACHED_METER = 2,     /* to a path: struct selprof_meter */
    SELPROF_ATTACHED_LEFT_OPEN = 3, /* to a path: a uint64_t, the calls that earlier processes left
                                     * open. The node's `returns` includes them */
    SELPROF_ATTACHED_SUMS = 4,      /* to a path: SELPROF_MAX_SUMS of int64_t */
    /* To a histogram: for each of SELPROF_LABELS, 0 or the offset of a struct selprof_value. */
    SELPROF_ATTACHED_VALUES = 5,
    SELPROF_ATTACHED_SLOWEST = 6 /* to a histogram: SELPROF_SLOWEST of struct selprof_slow_call */
};

/* Followed by what its kind says. A list has each kind at most once. */
struct selprof_attachment {
    selprof_offset older;
    uint32_t kind;
};

/* A copy of a struct selprof_module's two sections. */
struct selprof_module_record {
    selprof_offset older;
    selprof_offset catalog;
    uint32_t catalog_size;
    selprof_offset counted; /* function ids; one may stand more than once */
    uint32_t counted_count;
    selprof_offset switches; /* 0, or a struct selprof_switch_record for each of `counted` */
};

enum selprof_switch_flag {
    SELPROF_SWITCH_IS_ON = 1,
    SELPROF_SWITCH_WAS_TOO_HOT = 2, /* a survey has switched it off */
    SELPROF_SWITCH_IS_SURVEYED = 4
};

/* A function with standby probes. */
struct selprof_switch_record {
    /* When it was last switched off; or 0. A call that began before then is known to have lasted
     * only until then, or until its last callee ended, even if its frame is still there. */
    uint64_t off_at;
    uint16_t
        mode; /* the last enum selprof_switch_mode other than off; or off, if it has had none */
    uint16_t metrics; /* all that it has had */
    uint32_t flags;
};

/* Followed by a 64-bit count for each of the module's `counted`. */
struct selprof_counters {
    selprof_offset older;
    selprof_offset module;
};

#define SELPROF_THREAD_NAME 16

/* Once a process has had many threads, a new one reuses the records of one that ended. */
struct selprof_thread {
    selprof_offset older;
    selprof_offset counters;
    uint64_t thread_count; /* how many have used this record */
    uint32_t tid;          /* of the last of them */
    char name[SELPROF_THREAD_NAME];
    uint32_t earlier_names_differ; /* 0 in format 1 */

    /* The rest is not in format 1. */
    uint64_t cpu_ns, cpu_offset_ns;      /* as the header's */
    uint64_t checked_at, checked_cpu_ns; /* one moment, in ticks and on the thread's own clock */
    /* The last name of the threads before this one; or, if those differ, the start that all share.
     */
    char earlier_name[SELPROF_THREAD_NAME];
};

/* Gives whether the names differ. */
static inline int selprof_cut_to_common_start(char name[SELPROF_THREAD_NAME],
                                              const char other[SELPROF_THREAD_NAME])
{
    for (int i = 0; i < SELPROF_THREAD_NAME && (name[i] || other[i]); i++) {
        if (name[i] != other[i]) {
            name[i] = '\0';
            return 1;
        }
    }
    return 0;
}

/* A clocked call that is still open. While `node` is 0 the frame is not in use. */
struct selprof_frame {
    uint64_t start;
    uint64_t callees; /* the time of the finished clocked calls directly above this frame */
    selprof_offset node;
    uint8_t outermost;     /* no other call of the function is open below it */
    uint8_t first_of_node; /* no frame below it has the same node */
    uint16_t label;        /* an enum selprof_label */
};

/* A finished call of a traced site. While `node` is 0 the event is not in use. */
struct selprof_event {
    uint64_t start, end;
    selprof_offset node;
    uint32_t tid;
};

/* Followed by `capacity` of struct selprof_event. */
struct selprof_ring {
    uint64_t written; /* the next event goes to this index, modulo the capacity */
    uint64_t capacity;
};

#define SELPROF_SLOWEST 5
#define SELPROF_KEPT_CALLEES 64
#define SELPROF_UNKNOWN_WAIT UINT64_MAX

/* One of a function's longest clocked calls on one context. While `node` is 0 it is not in use. */
struct selprof_slow_call {
    uint64_t ticks, end;
    uint64_t waiting; /* or SELPROF_UNKNOWN_WAIT */
    selprof_offset node;
    uint32_t tid;
    selprof_offset callees; /* 0, or SELPROF_KEPT_CALLEES of struct selprof_event, in no order */
    uint16_t callee_count;  /* the traced calls within it that the ring had; the longest are kept */
    uint16_t label;
    /* With SELPROF_LABEL_OTHER and `has_value`, these two are as a struct selprof_value's. */
    uint64_t number;
    selprof_offset text;
    uint32_t has_value;
};

enum selprof_context_flag {
    SELPROF_CONTEXT_FIBER = 1,
    SELPROF_CONTEXT_JUMPED = 2, /* a jump or an exception has left some of its calls */
    SELPROF_CONTEXT_BLURRED = 4 /* it may not hold the calls of exactly one fiber */
};

/* A context holds the calls made on one thread's or fiber's stack. */
struct selprof_context {
    selprof_address current; /* the node of the innermost open call, or `root` */
    selprof_address base;    /* the profile's, where a probe finds it at once */
    uint64_t latest;         /* when a clocked call last began or ended */
    selprof_offset frames;   /* an array, outermost first */
    uint32_t depth, frame_capacity;
    uint32_t flags;
    selprof_offset older;
    selprof_offset thread; /* for a fiber, the one that first ran it */
    selprof_offset blocks; /* a block's caller is in one of its `older` ones */
    selprof_offset histograms;
    selprof_offset ring;
    selprof_offset attachments;
    struct selprof_node root; /* stands for "no caller" */

    /* The rest is not in format 1. */
    uint64_t ran_until;    /* it has not been seen to run after both this and `latest` */
    selprof_offset runner; /* the thread that is on it, if any */
    uint32_t unused;
    /* Its samples' shares of running time: the sum, and that of (share >> SELPROF_SQUARE_SHIFT)^2.
     */
    uint64_t sampled_running, sampled_squares;
    uint64_t unsampled_running; /* what no sample stands for, as the sampler came too late */
};

/* A block's `merged`, if it is not 0. */
enum selprof_merging {
    SELPROF_MERGED_PATHS = 1,  /* it serves all paths to its caller's function */
    SELPROF_MERGED_CALLERS = 2 /* it serves all callers, and names the root as its own */
};

enum selprof_path_flag {
    /* The function is already open further out. Such calls share one block for each pair of
     * caller and nest, and add nothing to `total`. */
    SELPROF_PATH_RECURSIVE = 1,
    SELPROF_PATH_MERGED = 2,     /* its block is merged */
    SELPROF_PATH_APPROXIMATE = 4 /* a call ended unseen, and was clocked until that showed */
};

/* The times of one node. Each figure is the sum of a clocked and a sampled part. */
struct selprof_path {
    uint64_t clocked_calls;
    uint64_t total; /* of finished clocked calls that were outermost */
    uint64_t self;  /* of finished clocked calls, less the clocked calls directly above them */
    uint64_t setup; /* what the runtime spent on making records while this node was current */
    /* Plus while the innermost call was an unclocked one of this node; minus while this node's
     * was the innermost clocked call, but not the innermost call. */
    int64_t sampled_self;
    int64_t waiting; /* the part of both self times that was not on a processor */
    uint32_t flags;
    selprof_offset node;
    /* The nearest path outside this one that is neither recursive nor merged. */
    selprof_offset outer_anchor;
    selprof_offset attachments;
    uint64_t setup_left_out; /* as `setup`, but in no call's time, and only while running */
};

#define SELPROF_SQUARE_SHIFT 10

/* What the sampler saw of a path's unclocked, outermost calls. */
struct selprof_samples {
    uint64_t total;
    /* The variance of `total`: (ticks >> SELPROF_SQUARE_SHIFT)^2, over the samples that came late
     * or did not follow another of this path's. Time between two such is not in doubt. */
    uint64_t squares;
    uint64_t longest;         /* one call lasted at least this long */
    uint64_t waiting;         /* of `total` */
    uint64_t running_squares; /* as `squares`, of the rest */

    /* A second opinion, in which each call that was picked for clocking stands for the unclocked
     * calls before it: their number, their time, and the squares of its terms as above. */
    uint64_t extrapolated_calls, extrapolated_total, extrapolated_squares;
    uint64_t picked_calls;
};

/* A histogram has rows of SELPROF_ROW_BUCKETS 64-bit weights, made on demand. Row 0 holds the
 * durations below SELPROF_ROW_BUCKETS; each later row splits one power of two evenly. */
#define SELPROF_ROW_BITS 5
#define SELPROF_ROW_BUCKETS (1U << SELPROF_ROW_BITS)
#define SELPROF_ROWS 48

static inline unsigned selprof_bucket(uint64_t ticks)
{
    unsigned shift = 63 - SELPROF_ROW_BITS - (unsigned)__builtin_clzll(ticks | SELPROF_ROW_BUCKETS);
    unsigned bucket = shift * SELPROF_ROW_BUCKETS + (unsigned)(ticks >> shift);
    unsigned last = SELPROF_ROWS * SELPROF_ROW_BUCKETS - 1;
    return bucket < last ? bucket : last;
}

/* The shortest duration that falls into the bucket. */
static inline uint64_t selprof_bucket_start(unsigned bucket)
{
    unsigned row = bucket / SELPROF_ROW_BUCKETS;
    return row ? (uint64_t)(SELPROF_ROW_BUCKETS + bucket % SELPROF_ROW_BUCKETS) << (row - 1)
               : bucket;
}

/* The finished clocked calls of one function on one context. Each weighs as many calls as it
 * stands for: itself, and those of its node that went unclocked just before it. */
struct selprof_histogram {
    uint64_t function;
    uint64_t shortest, longest; /* shortest > longest while there is none */
    selprof_offset older;
    selprof_offset
        pending_bucket;  /* a bucket that still lacks the latest call, if it is in a row */
    selprof_offset rows; /* an array of SELPROF_ROWS offsets; 0 if space ran short */
    selprof_offset attachments;
};

#endif
