/* One profile in memory: validated, with offsets turned into indices. Times are still in ticks. */
#ifndef SELPROF_CLI_READ_PROFILE_H
#define SELPROF_CLI_READ_PROFILE_H

#include "abi/profile.h"
#include "cli/base/failure.h"

#define PROFILE_NO_NODE UINT32_MAX

/* What few nodes have. It lies apart because a large report's time goes by the size of a node. */
struct node_extras {
    uint64_t inherited; /* of `calls`, those entered before a fork; only in format 1 */
    uint64_t left_open; /* of `returns`, the calls that earlier processes never ended */
    uint64_t sampled_total, sampled_squares, sampled_longest;
    uint64_t sampled_waiting, running_squares;
    uint64_t extrapolated_calls, extrapolated_total, extrapolated_squares, picked_calls;
    const struct selprof_meter *meter; /* in the file; may be NULL */
    const int64_t *sums;               /* likewise: SELPROF_MAX_SUMS of them */
};

/* A site on one call path: its node or brief counter, and its struct selprof_path. */
struct profile_node {
    uint64_t function;
    uint64_t calls, returns, clocked_calls;
    uint64_t total, self, setup, setup_left_out;
    int64_t sampled_self, waiting;
    struct node_extras *extras;  /* may be NULL; read it with node_extras() */
    uint32_t parent;             /* a lower index, or PROFILE_NO_NODE */
    selprof_offset path, anchor; /* identities of call paths; never dereferenced */
    uint16_t site_flags, path_flags;
    bool lacks_times, lacks_caller; /* the profile had no space for them */
};

static inline const struct node_extras *node_extras(const struct profile_node *node)
{
    static const struct node_extras none;
    return node->extras ? node->extras : &none;
}

/* Such a node stands for many paths, and so may have many calls open. */
static inline bool node_is_shared(const struct profile_node *node)
{
    return node->path_flags & (SELPROF_PATH_RECURSIVE | SELPROF_PATH_MERGED);
}

struct profile_frame {
    uint64_t start, callees;
    uint32_t node;
    bool outermost;
    uint64_t off_at; /* its probes were switched off then, so its end went unseen; or 0 */
};

/* A finished call of a traced function. */
struct profile_event {
    uint64_t start, end;
    uint32_t node, tid;
};

struct profile_durations {
    uint64_t function, shortest, longest;
    const uint64_t *rows[SELPROF_ROWS]; /* each NULL, or SELPROF_ROW_BUCKETS weights */
    const uint64_t *lagging;            /* the bucket that still lacks its latest call, if any */
    uint64_t longest_running;           /* in firmware, one more than that of any call; or 0 */
    bool lacks_rows;                    /* the profile had no space for them */
};

/* The calls of a function that had one value. */
struct profile_value {
    enum selprof_label label;
    struct selprof_value record;
    const char *text; /* in the file, with the record's `number` of bytes; NULL for a number */
    struct profile_durations durations;
};

#define PROFILE_NO_VALUE UINT32_MAX

struct profile_slow_call {
    struct profile_event call;
    uint64_t waiting;                    /* or SELPROF_UNKNOWN_WAIT */
    uint32_t value;                      /* an index in the stack's `values`, or PROFILE_NO_VALUE */
    uint32_t first_callee, kept_callees; /* in the stack's `slow_callees` */
    uint32_t callee_count;               /* with those that were not kept */
    /* Its own value, if its row is `other`. A copy, since a running process reuses the record. */
    bool has_value, is_text;
    uint64_t number;
    char text[SELPROF_MAX_TEXT];
};

struct profile_stack {
    selprof_offset record;
    uint32_t flags;
    bool moving;      /* it ran while it was read, so its nodes are of different instants */
    uint32_t current; /* or PROFILE_NO_NODE */
    uint64_t latest, ran_until;
    selprof_offset runner;
    uint64_t sampled_running, sampled_squares, unsampled_running;
    GArray *nodes;     /* struct profile_node */
    GPtrArray *extras; /* those of the nodes */
    GArray *frames;    /* struct profile_frame: those in use, outermost first */
    GArray *durations; /* struct profile_durations */
    GArray *events;    /* struct profile_event: those still in the ring, by their ends */
    uint64_t overwritten_events;
    uint64_t slow_ticks;  /* in firmware: those of the runtime's slow path */
    GArray *values;       /* struct profile_value */
    GArray *slow_calls;   /* struct profile_slow_call */
    GArray *slow_callees; /* struct profile_event */
};

static inline const struct profile_node *stack_node(const struct profile_stack *stack,
                                                    uint32_t index)
{
    return &g_array_index(stack->nodes, struct profile_node, index);
}

struct profile_count {
    uint64_t function, calls;
    const uint64_t *counter; /* in the file; NULL in firmware */
    bool is_free;            /* see SELPROF_SITE_FREE */
    bool is_of_standby;      /* standby probes made it, and no compiled-in counter */
};

/* A function whose standby probes have been on. */
struct profile_switch {
    uint64_t function;
    struct selprof_switch_record record;
};

struct profile_thread {
    selprof_offset record; /* identifies the thread across readings of a live profile */
    uint32_t tid;
    uint64_t thread_count;
    bool is_unprivileged;   /* a firmware's task that has run so */
    bool has_several_names; /* `name` is the start that they share, and a `*` */
    char *name;
    uint64_t cpu_offset_ns, checked_at, checked_cpu_ns;
    double cpu_ns;     /* its processor time; NAN if that and its running times were not measured */
    GPtrArray *stacks; /* struct profile_stack: its own and its fibers' */
    GArray *counts;    /* struct profile_count, of `count` functions that were called */
};

/* Whether the process still runs. That is unknown on another host, or for another user. */
enum liveness { LIVENESS_ENDED, LIVENESS_RUNNING, LIVENESS_UNKNOWN };

/* All zero in the profile of a process. */
struct profile_firmware {
    uint64_t lost_calls;
    unsigned flags;        /* selprof_firmware_flag */
    bool is_untimed;       /* the clock never moved */
    bool lacks_histograms; /* their table was full */
    uint64_t needed_bytes; /* an estimate of a buffer that would not have been full; or 0 */
    double upkeep_share;   /* of all running time: counters, and the work that is for no call */
};

/* A stretch in which one task or handler had a board's processor. */
struct profile_turn {
    const struct profile_thread *thread;
    uint64_t start, end;
};

/* What firmware did last. The arrays are NULL for a process, and in format 1. */
struct profile_board {
    GArray *turns;      /* struct profile_turn, in order */
    GPtrArray *stopped; /* after a fault or in a dump: the running thread, and those beneath it */
    unsigned fault;     /* the exception in which the profile was sent, if that is a fault */
};

struct profile {
    char *path;
    uint64_t position;            /* in the file; not 0 if it is embedded in another profile's */
    unsigned number;              /* of those before it in the file's list */
    struct selprof_header header; /* its texts end in a zero byte */
    GPtrArray *threads;           /* struct profile_thread */
    GPtrArray *catalogs;          /* for each module, what catalog_parse() gave */
    GArray *switches;             /* struct profile_switch */
    enum liveness liveness;
    double cpu_ns;              /* as a thread's, but with the threads that have no record */
    const char *firmware_start; /* in the file; NULL for a process */
    struct profile_firmware firmware;
    struct profile_board board;
    GPtrArray *owned; /* blocks that are freed with it */
    GBytes *bytes;    /* mapped from the file */
};

/* An empty profile, which takes over the mapping. reader.h fills one from a file. */
struct profile *profile_new(const char *path, GBytes *bytes);
void profile_free(struct profile *profile);

static inline const char *profile_start(const struct profile *profile)
{
    return g_bytes_get_data(profile->bytes, NULL);
}

/* Tells it from all other profiles, at every reading. The caller frees it. */
char *profile_identity(const struct profile *profile);

/* Adds an empty thread, which takes over `name`. */
struct profile_thread *profile_add_thread(struct profile *profile, selprof_offset record,
                                          char *name);

struct profile_stack *stack_new(void);
void stack_free(struct profile_stack *stack);

/* The extras of one of its nodes, for filling in. */
struct node_extras *stack_extras(struct profile_stack *stack, struct profile_node *node);

#endif
