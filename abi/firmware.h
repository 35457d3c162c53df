/* The probe contract and the profile on bare metal, where RAM is scarce.
 *
 * The buffer is a row of cells. Records take whole cells, and are never freed. A profile is the
 * buffer, the catalog, the counted section, and then the 64-bit value of each counter that this
 * lists. The two sections stay in flash until they are sent. Numbers are little-endian,
 * and times are ticks of the firmware's clock. */
#ifndef SELPROF_ABI_FIRMWARE_H
#define SELPROF_ABI_FIRMWARE_H

#include <stddef.h>

#include "abi/profile.h"

/* Probes are ordinary calls, each named by SELPROF_SYMBOL:
 *
 *   firmware_enter(key) -> token, firmware_enter_traced(key) -> token
 *   firmware_standby(counter, key) -> token                   does what the counter's mode says
 *   firmware_leave(token)
 *   firmware_count(counter)
 *   firmware_add(counter, calls)                              after a loop
 *   firmware_add_if_on(counter, standby counter, calls)
 *   firmware_may_jump(token, own return address, kept return address) -> bool
 *   firmware_jump(token)                                      in place of leave, before a jump
 *   firmware_checkpoint() -> saved, firmware_rewind(saved)    as in abi/probe.h, but of 32 bits
 *   firmware_enter_own_probe() -> outer, firmware_leave_own_probe(outer)   around such a call
 *
 * A token also serves as a checkpoint, for an exception that leaves its call. A token of 0 needs no
 * exit. Unprivileged code, which reads MSP as 0, touches no memory of selprof's: an MPU may forbid
 * it.
 *
 * With Thumb-2, count and standby probes are in line. They call `count`, `standby` and `leave` by
 * the name that SELPROF_PRESERVING gives, after `push {first, ip, lr}`, where ip is the second
 * argument. A result replaces the first, and all other registers but the flags are kept. */

/* As `outer`: the own probe is not to be called. */
#define SELPROF_WITHIN_OWN_PROBE UINT32_MAX

/* Set in a key for the body of a coroutine. */
#define SELPROF_KEY_RESUMED 1U

/* The short id by which firmware names a function. It is never 0. */
static inline uint32_t selprof_firmware_key(uint64_t id)
{
    uint32_t key = (uint32_t)id & ~SELPROF_KEY_RESUMED;
    return key ? key : 2;
}

/* SELPROF_COUNTED_SECTION has one of these for each counter of each object. */
struct selprof_firmware_counted {
    uint32_t key;
    uint32_t counter; /* its address, plus its selprof_counter_kind */
};

enum selprof_counter_kind {
    SELPROF_COUNTER_IN_LINE,
    SELPROF_COUNTER_CALLED,
    SELPROF_COUNTER_OF_LOOPS,
    SELPROF_COUNTER_STANDBY,
    SELPROF_COUNTER_OF_STANDBY_LOOPS,
    SELPROF_COUNTER_KIND_MASK = 7
};

/* A counter has 64 bits. The low 16 are a credit: calls that the upper bits hold, but that are
 * still to be made. A probe takes one, and calls the runtime only when there is none. A standby
 * counter has its enum selprof_switch_mode there. */
#define SELPROF_CREDIT_BITS 16

#define SELPROF_FIRMWARE_MAGIC "\177selprof"
#define SELPROF_FIRMWARE_FORMAT 2
#define SELPROF_CELL 48

/* Where a record lies, in units from the start of the buffer; 0 is none. */
typedef uint16_t selprof_link;
#define SELPROF_LINK_UNIT 8

/* An address on the board. Only the runtime defines this as a pointer. */
#ifndef SELPROF_POINTER
#define SELPROF_POINTER(type) uint32_t
#endif

enum selprof_firmware_flag {
    /* The profile has only `size` bytes of the buffer, and ends in a checksum. */
    SELPROF_FIRMWARE_SENT = 1,
    SELPROF_FIRMWARE_FULL = 2,         /* some record found no space */
    SELPROF_FIRMWARE_UNGUARDED = 4,    /* calls were lost where interrupts could not be disabled */
    SELPROF_FIRMWARE_UNPRIVILEGED = 8, /* such code has run */
    /* Code ran on the process stack, or a call returned that was no longer open. */
    SELPROF_FIRMWARE_HAS_TASKS = 16,
    SELPROF_FIRMWARE_SWITCHED = 32,    /* a task has been announced */
    SELPROF_FIRMWARE_MISSED_TICK = 64, /* SysTick wrapped twice with no call of selprof_tick() */
    SELPROF_FIRMWARE_RING_WRAPPED = 128
};

/* FNV-1a, from a start of 0. */
static inline uint32_t selprof_firmware_checksum(uint32_t sum, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const uint8_t *)bytes)[i]) * 16777619U;
    return sum;
}

/* An optional part of the buffer. */
struct selprof_firmware_area {
    selprof_link start; /* 0 if it found no space */
    uint16_t length;    /* in entries of 8 bytes; 0 if it was not asked for */
};

/* The fields that the runtime uses most come first, where its instructions are shortest. */
struct selprof_firmware_header {
    /* These start as constants. */
    char magic[8];
    uint16_t format;
    uint8_t flags;
    uint8_t cost_instructions; /* those of a `cost`, besides its two readings of the clock */
    uint32_t size;
    SELPROF_POINTER(void) address;                    /* of this header */
    SELPROF_POINTER(const char) catalog, catalog_end; /* from 0 if it is only in the ELF file */
    SELPROF_POINTER(const struct selprof_firmware_counted) counted, counted_end;
    uint32_t gate;

    SELPROF_POINTER(struct selprof_firmware_context) running;
    SELPROF_POINTER(struct selprof_firmware_context)
    contexts;                                              /* the newest; in the cell of `size` */
    SELPROF_POINTER(struct selprof_firmware_context) task; /* the last that was announced */
    /* One more than the exception in which selprof_write() is, or 0. Negated while a task runs
     * other than the one that called it. */
    int16_t sender;
    uint16_t interrupt_mask;
    uint16_t systick_interrupts; /* calls of selprof_tick() from that handler */
    uint16_t systick_wraps;
    struct selprof_firmware_area histograms;

    /* The time of the slow path's last reading. The fast path changes only `reading`. */
    uint64_t now;
    uint64_t slow_ticks; /* each of its operations clocks all but the ends of its work */
    uint32_t reading;

    uint32_t lost_calls;
    uint32_t cost_samples, cost; /* the sum of their ticks, for a call's two fast probes */
    uint32_t probe_cost, task_id, sending_task;
    uint32_t systick_ticks, systick_phase;
    uint32_t clock, clock_mask, capacity, hertz; /* a copy of struct selprof_firmware */

    struct selprof_firmware_area ring;
    uint16_t next_event; /* an index in the ring */
    uint16_t clock_cost; /* like `cost`, for one reading */
    uint32_t dropped;    /* as a context's, for all code that has none */
    uint64_t slow_operations;
    uint64_t start; /* of the figures, which selprof_reset() moves */

    /* Each path that found no space sets one bit. A hash picks the byte, and bit N with a chance of
     * 2^-(N + 1). */
    uint8_t lost_paths[32];
};

/* The time of a reading that is no older than `now`. */
static inline uint64_t selprof_time_of(const struct selprof_firmware_header *header,
                                       uint32_t reading)
{
    return (header->now & ~(uint64_t)header->clock_mask) | reading;
}

/* The bytes of the catalog that follow the buffer in a profile. */
static inline uint32_t selprof_catalog_size(const struct selprof_firmware_header *header)
{
    return header->catalog ? header->catalog_end - header->catalog : 0;
}

/* More flags of a path. One without any flag takes the fast path. */
enum {
    SELPROF_PATH_INDIRECT = 8, /* its caller is recursive */
    SELPROF_PATH_TRACED = 0x10,
    SELPROF_PATH_LACKS_HISTOGRAM = 0x20,
    SELPROF_PATH_ENDS_HANDLER = 0x40, /* it is a root, and its handler ends on reaching it */
    SELPROF_PATH_CLOCKED = 0x80       /* it is recursive, and `start` is that of an open call */
};

#define SELPROF_TICK_BITS 52

/* The paths under one anchor form a binary tree, in which the key's bits choose the branch. Each
 * tick goes to the innermost open call, so a total is the sum of all that lies beneath. */
struct selprof_firmware_path {
    uint32_t key;
    union {
        selprof_link branches[2];
        uint32_t open_probe; /* the runtime's own, in a task's root */
    };
    selprof_link caller; /* an older path, or its context's root */
    union {
        selprof_link callees; /* the tree, if this is an anchor */
        selprof_link anchor;  /* if it is recursive */
    };
    uint32_t calls; /* the low bits */
    union {
        uint64_t running; /* in the low SELPROF_TICK_BITS */
        struct {
            uint8_t running_bytes[7];
            uint8_t flags; /* selprof_path_flag */
        };
    };
    uint64_t waiting;    /* likewise; the high bits of the calls lie above */
    uint32_t unreturned; /* without an anchor's open call */
    uint32_t shortest;   /* packed, as the next two; UINT32_MAX while there is none */
    union {
        struct {
            uint32_t worst; /* the longest running time, less the callees' probes */
            uint32_t longest;
        };
        uint64_t start; /* if it is recursive */
    };
};

/* Exact below 2^31 ticks, and within 0.05% from there to 2^51. The order is kept. */
#define SELPROF_COARSE 0x80000000U
#define SELPROF_COARSE_SHIFT 20

static inline uint32_t selprof_pack_ticks(uint64_t ticks)
{
    uint32_t low = ticks, high = ticks >> 32;
    if (high || low >= SELPROF_COARSE)
        return low >> SELPROF_COARSE_SHIFT | high << (32 - SELPROF_COARSE_SHIFT) | SELPROF_COARSE;
    return low;
}

static inline uint64_t selprof_unpack_ticks(uint32_t packed)
{
    return packed < SELPROF_COARSE ? packed
                                   : (uint64_t)(packed - SELPROF_COARSE) << SELPROF_COARSE_SHIFT;
}

/* The open call of an anchor. The fast path sets only the token, the probes and the low half of
 * `start`, to the clock's reading. The slow path *settles* such a frame before the reading wraps
 * around or the context waits. */
struct selprof_firmware_frame {
    uint64_t start;
    uint32_t token;   /* 0 once it is settled */
    uint32_t probes;  /* the context's, at the start */
    int64_t excluded; /* likewise; negative if the call began before a reset */
};

/* More flags of a context. */
enum {
    SELPROF_CONTEXT_ENDED = 8,
    SELPROF_CONTEXT_ANNOUNCED = 16, /* the handler calls selprof_enter_interrupt() */
    SELPROF_CONTEXT_UNPRIVILEGED = 32
};

/* The calls of one task, or of one exception's handler. */
struct selprof_firmware_context {
    uint16_t scratch; /* so that storing a whole token sets `current` */
    selprof_link current;
    uint8_t flags;      /* selprof_context_flag */
    uint8_t doublings;  /* of the space for frames, which at first has SELPROF_FIRST_FRAMES bytes */
    uint16_t exception; /* its number; 0 for a task */
    SELPROF_POINTER(struct selprof_firmware_frame) top; /* the innermost frame */
    uint32_t probes; /* counts the timed calls, and the slow path's operations */
    SELPROF_POINTER(struct selprof_firmware_frame) ceiling; /* the last one that has space */
    SELPROF_POINTER(struct selprof_firmware_context) older;
    union {
        uint32_t task;
        SELPROF_POINTER(struct selprof_firmware_context) interrupted; /* by this handler */
    };
    char name[20];                     /* a task's; it need not end in a zero byte */
    struct selprof_firmware_path root; /* stands for "no caller" */

    /* The frames begin with a floor, which looks like a settled frame. These four are the first. */
    uint64_t latest; /* the last `now` at which it ran; at first 0 */
    uint32_t no_token;
    uint32_t dropped;  /* not 0 while a call under `current` that found no space is open */
    uint64_t excluded; /* all its ticks of waiting, and of the slow path */
    struct selprof_firmware_frame first_frames[3];
};

#define SELPROF_FIRST_FRAMES (4 * sizeof(struct selprof_firmware_frame))

enum selprof_event_kind {
    SELPROF_EVENT_ENTER, /* the link is a path's */
    SELPROF_EVENT_EXIT,
    SELPROF_EVENT_RUN,  /* it is that of the context that runs from now on, or 0 */
    SELPROF_EVENT_PAUSE /* events are missing after this one, as the profile was being sent */
};

#define SELPROF_EVENT_TIME_BITS 46

/* An entry of the ring. */
struct selprof_firmware_event {
    uint32_t time;
    selprof_link link;
    uint16_t time_high_and_kind; /* the kind is the low two bits */
};

/* An entry of the histograms, which are one hash table. */
struct selprof_firmware_bucket {
    selprof_link path;
    uint16_t bucket; /* as selprof_bucket() gives it */
    uint32_t calls;
};

#endif
