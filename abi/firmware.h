/* The probe contract and the profile on bare metal, where RAM is scarce.
 *
 * The buffer is a row of cells. Records take whole cells, and are never freed. A profile is the
 * buffer, the catalog, the counted section, and then the 64-bit value of each counter that this
 * lists. The two sections stay in flash until they are sent. Numbers are little-endian,
 * and times are ticks since the first probe. */
#ifndef SELPROF_ABI_FIRMWARE_H
#define SELPROF_ABI_FIRMWARE_H

#include <stddef.h>

#include "abi/profile.h"

/* Probes are ordinary calls, each named by SELPROF_SYMBOL:
 *
 *   firmware_enter(key) -> token
 *   firmware_leave(token)
 *   firmware_count(counter)
 *   firmware_add(counter, calls)                              after a loop
 *   firmware_may_jump(token, own return address, kept return address) -> bool
 *   firmware_jump(token)                                      in place of leave, before a jump
 *   firmware_checkpoint() -> saved, firmware_rewind(saved)    as in abi/probe.h, but of 32 bits
 *
 * A token also serves as a checkpoint, for an exception that leaves its call. */

/* Set in a key for the body of a coroutine. */
#define SELPROF_KEY_RESUMED 1U

/* The short id by which firmware names a function. It is never 0. */
static inline uint32_t selprof_firmware_key(uint64_t id)
{
    uint32_t key = (uint32_t)id & ~SELPROF_KEY_RESUMED;
    return key ? key : 2;
}

/* SELPROF_COUNTED_SECTION has one of these for each `count` function of each object. */
struct selprof_firmware_counted {
    uint32_t key;
    uint32_t counter; /* its address, in .bss */
};

#define SELPROF_FIRMWARE_MAGIC "\177selprof"
#define SELPROF_FIRMWARE_FORMAT 1
#define SELPROF_CELL 48

/* Where a record lies, in units from the start of the buffer; 0 is none. */
typedef uint16_t selprof_link;
#define SELPROF_LINK_UNIT 8

enum selprof_firmware_flag {
    /* The profile has only `size` bytes of the buffer, and ends in a checksum. */
    SELPROF_FIRMWARE_SENT = 1,
    SELPROF_FIRMWARE_FULL = 2,     /* calls were lost for lack of space */
    SELPROF_FIRMWARE_UNGUARDED = 4 /* calls were lost where interrupts could not be disabled */
};

/* FNV-1a, from a start of 0. */
static inline uint32_t selprof_firmware_checksum(uint32_t sum, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const uint8_t *)bytes)[i]) * 16777619U;
    return sum;
}

struct selprof_firmware_header {
    char magic[8];
    uint16_t format, flags;
    uint32_t capacity, size, catalog_size;
    uint64_t now; /* when the clock was last read */
    uint32_t hertz;
    uint32_t lost_calls;
    selprof_link contexts;
    selprof_link running; /* the other contexts have been waiting since their `latest` */
    uint32_t counted_size;
    uint32_t cost_samples;
    uint32_t cost; /* summed over those: the ticks that an exit takes after it reads the clock */
};

/* More flags of a path. */
enum {
    SELPROF_PATH_HANDLER = 0x40, /* it is the root of an exception's context */
    SELPROF_PATH_CLOCKED = 0x80  /* it has a frame */
};

/* The paths under one anchor form a binary tree, in which the key's bits choose the branch. */
struct selprof_firmware_path {
    uint32_t key;
    selprof_link branches[2];
    selprof_link caller; /* an older path, or its context's root */
    union {
        selprof_link callees; /* the tree, if this is an anchor */
        selprof_link anchor;  /* if it is recursive */
    };
    uint16_t flags; /* selprof_path_flag */
    uint16_t calls_high;
    uint32_t calls;
    uint32_t returns;           /* the low bits */
    uint32_t shortest, longest; /* packed; shortest > longest while there is none */
    uint64_t total, self;
};

/* Exact below 2^31 ticks, and within 0.05% from there to 2^51. The order is kept. */
#define SELPROF_COARSE 0x80000000U
#define SELPROF_COARSE_SHIFT 20

static inline uint32_t selprof_pack_ticks(uint64_t ticks)
{
    return ticks < SELPROF_COARSE ? (uint32_t)ticks
                                  : (uint32_t)(ticks >> SELPROF_COARSE_SHIFT) | SELPROF_COARSE;
}

static inline uint64_t selprof_unpack_ticks(uint32_t packed)
{
    return packed < SELPROF_COARSE ? packed
                                   : (uint64_t)(packed - SELPROF_COARSE) << SELPROF_COARSE_SHIFT;
}

/* The calls of one task, or of one exception's handler. */
struct selprof_firmware_context {
    uint8_t flags;       /* selprof_context_flag */
    uint8_t is_dropping; /* a call under `current` found no space, and has not ended */
    uint16_t exception;  /* its number; 0 for a task */
    selprof_link current;
    selprof_link frames; /* an array of struct selprof_frame, whose `node` is a link */
    uint16_t depth, frame_capacity;
    selprof_link older;
    selprof_link interrupted; /* the context of the handler below this one, if any */
    uint64_t latest;
    uint32_t task;
    char name[20];                     /* a task's; it need not end in a zero byte */
    struct selprof_firmware_path root; /* stands for "no caller" */
};

#endif
