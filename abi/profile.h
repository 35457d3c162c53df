/* The profile: one process image's counters, as they lie in its mapped file.
 *
 * Numbers are little-endian, records are aligned to 8 bytes, and times are ticks of the
 * profile's clock. A record is complete before it is linked in, so the file can be read at any
 * instant. Fields under "runtime only" mean nothing to a reader. docs/format.md says how the
 * figures of a report follow from these records. */
#ifndef SELPROF_ABI_PROFILE_H
#define SELPROF_ABI_PROFILE_H

#include "abi/metrics.h"
#include "abi/probe.h"

#define SELPROF_MAGIC "selprof\n"
#define SELPROF_FORMAT 1
#define SELPROF_SUFFIX ".selprof"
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

    /* On Linux, the clock is one of these counters, or else CLOCK_MONOTONIC. */
    SELPROF_PROFILE_TSC = 256,
    SELPROF_PROFILE_CNTVCT = 512
};

/* A process's rank in an MPI or Slurm job, which its children share. All 0 outside a job. */
struct selprof_rank {
    uint64_t job;    /* the same in all ranks of one launch, and in no other */
    uint32_t number; /* from 0 */
    uint32_t count;  /* of the job's ranks; 0 if the launcher does not tell */
};

struct selprof_header {
    char magic[8];
    uint32_t format;
    uint32_t flags;
    selprof_address base; /* of this header */
    uint32_t size;        /* bytes in use; a shorter file is cut off */
    uint32_t size_limit;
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
};

/* A copy of a struct selprof_module's two sections. */
struct selprof_module_record {
    selprof_offset older;
    selprof_offset catalog;
    uint32_t catalog_size;
    selprof_offset counted; /* function ids; one may stand more than once */
    uint32_t counted_count;
    uint32_t unused;
};

/* Followed by a 64-bit count for each of the module's `counted`. */
struct selprof_counters {
    selprof_offset older;
    selprof_offset module;
};

/* Once a process has had many threads, a new one reuses the records of one that ended. */
struct selprof_thread {
    selprof_offset older;
    selprof_offset counters;
    uint64_t thread_count; /* how many have used this record */
    uint32_t tid;          /* of the last of them */
    char name[16];

    /* runtime only */
    selprof_offset context, spare_context;
    uint32_t unused;
};

/* A clocked call that is still open. While `node` is 0 the frame is not in use. */
struct selprof_frame {
    uint64_t start;
    uint64_t callees; /* the time of the finished clocked calls directly above this frame */
    selprof_offset node;
    uint8_t outermost; /* no other call of the function is open below it */

    /* runtime only */
    uint8_t first_of_node, inherited, unused;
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

enum selprof_context_flag {
    SELPROF_CONTEXT_FIBER = 1,
    SELPROF_CONTEXT_JUMPED = 2, /* a jump or an exception has left some of its calls */
    SELPROF_CONTEXT_BLURRED = 4 /* it may not hold the calls of exactly one fiber */
};

/* A context holds the calls made on one thread's or fiber's stack. */
struct selprof_context {
    selprof_address current; /* the node of the innermost open call, or `root` */
    selprof_address base;    /* the profile's, where a probe finds it at once */
    uint64_t latest;         /* when a clocked call last ended */
    selprof_offset frames;   /* an array, outermost first */
    uint32_t depth, frame_capacity;
    uint32_t flags;
    selprof_offset older;
    selprof_offset thread; /* for a fiber, the one that first ran it */
    selprof_offset blocks; /* the newest; each lies after its `older` */
    selprof_offset histograms;
    selprof_offset ring;
    uint32_t unused;
    struct selprof_node root; /* stands for "no caller" */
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

    uint64_t sampled_total; /* while an unclocked, outermost call was open */
    /* Plus while the innermost call was an unclocked one of this node; minus while this node's
     * was the innermost clocked call, but not the innermost call. */
    int64_t sampled_self;
    /* The variance of sampled_total: (ticks >> SELPROF_SQUARE_SHIFT)^2, over the samples that
     * came late or did not follow another of this path's. Time between two such is not in doubt. */
    uint64_t sampled_squares;
    uint64_t sampled_longest; /* one unclocked call lasted at least this long */

    uint64_t inherited; /* of the node's `calls`, those entered before the fork */
    uint32_t flags;
    /* The nearest path at or outside this one that is neither recursive nor merged. */
    selprof_offset anchor;
    selprof_offset meter; /* struct selprof_meter, for a function with metrics */

    /* runtime only */
    selprof_offset node, outer_anchor, histogram;
    uint16_t site_flags, throttled, unclocked_before, nested;
    selprof_address context;
    uint64_t seen_calls, seen_since, seen_at;
};

#define SELPROF_SQUARE_SHIFT 10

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
        pending_bucket; /* a bucket that still lacks the latest call, if it is in a row */

    /* runtime only */
    uint16_t skip, until_evaluation;
    uint32_t evaluations;
    uint64_t evaluated_at, recent_ticks, no_pending_bucket;

    selprof_offset rows[SELPROF_ROWS];
};

#endif
