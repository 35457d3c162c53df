/* Values: what `by=` and `+sum=` record. Such a function is a timed one that also makes ordinary
 * calls just inside its probes: at its entry, or for a result at each exit.
 *
 *   note_number(number, flags)        the call belongs to this value's row
 *   note_text(text, size, flags)      the same for a C string that lies within `size` bytes
 *   add_to_sum(amount, index, flags)  add to the path's sum, and to that of the call's value */
#ifndef SELPROF_ABI_VALUES_H
#define SELPROF_ABI_VALUES_H

#include "abi/probe.h"

#define SELPROF_MAX_VALUES 256 /* of one function in one process */
#define SELPROF_MAX_SUMS 4
#define SELPROF_MAX_TEXT 200 /* longer strings are told apart by only so many bytes */

enum selprof_value_flag {
    SELPROF_VALUE_IS_NULL = 1, /* a pointer on the way to it was */
    SELPROF_VALUE_IS_RESULT = 2,
    SELPROF_VALUE_SKIPS_PATH = 4 /* the path has had this amount since the entry */
};

/* What is special about a frame's call. */
enum selprof_label {
    SELPROF_LABEL_NONE,
    SELPROF_LABEL_INHERITED, /* the call began before the frame's `start`, as before a fork */
    SELPROF_LABEL_NULL,
    SELPROF_LABEL_OTHER,       /* its value came too late for a label of its own */
    SELPROF_LABEL_FIRST_VALUE, /* the others follow in the order in which the process met them */
    SELPROF_LABELS = SELPROF_LABEL_FIRST_VALUE + SELPROF_MAX_VALUES
};

/* The calls of one function on one context that had one value. All but `calls` and `sums` are of
 * those that have ended. */
struct selprof_value {
    uint64_t number;     /* for a string, its length; past SELPROF_MAX_TEXT if it is cut */
    selprof_offset text; /* 0 for a number */
    selprof_offset rows; /* as a histogram's */
    uint64_t calls, ended;
    uint64_t total; /* of those that lay within no other call with this value */
    uint64_t self;
    uint64_t shortest, longest;
    selprof_offset pending_bucket; /* as a histogram's */
    uint32_t unused;
    uint64_t incomplete; /* of `ended`, at an unknown time; they have no duration */
    int64_t excess;      /* of the sum of all durations, over `total` */
    int64_t sums[SELPROF_MAX_SUMS];
};

#endif
