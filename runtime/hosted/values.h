/* The figures for each value of a function. abi/values.h describes the entry points. */
#ifndef SELPROF_RUNTIME_HOSTED_VALUES_H
#define SELPROF_RUNTIME_HOSTED_VALUES_H

#include "runtime/port.h"

struct value {
    struct selprof_value recorded;
    uint64_t key; /* see struct dictionary */
    uint64_t tag; /* of the frame of an outermost call with this value, less its node */
    selprof_offset rows[SELPROF_ROWS];
    bool is_result;
};

EXPORTED void SELPROF_SYMBOL(note_number)(uint64_t number, unsigned flags);
EXPORTED void SELPROF_SYMBOL(note_text)(const char *text, uint64_t size, unsigned flags);
EXPORTED void SELPROF_SYMBOL(add_to_sum)(int64_t amount, unsigned index, unsigned flags);

#pragma GCC visibility push(hidden)

/* The frame of a call with a value has been popped. */
void selprof_end_value(const struct path *path, unsigned label, bool is_outermost,
                       const struct call *call, bool is_complete);

/* The same for a complete, outermost call that falls into this bucket. Fails, and changes nothing,
 * unless that is quick. */
static inline __attribute__((always_inline)) bool
end_value_quickly(uintptr_t base, const struct histogram *histogram, unsigned label,
                  const struct call *call, unsigned bucket)
{
    selprof_offset offset = ((const selprof_offset *)at_from(base, histogram->values))[label];
    struct value *value = at_from(base, offset);
    struct selprof_value *recorded = &value->recorded;
    if (!histogram->values || !offset)
        return false;
    selprof_offset row = value->rows[bucket / SELPROF_ROW_BUCKETS];
    if (!row || call->ticks > recorded->longest || call->ticks < recorded->shortest)
        return false;
    port_add(&recorded->ended, 1);
    port_add(&recorded->total, call->ticks);
    port_add(&recorded->self, call->self);
    port_add(at_from(base, recorded->pending_bucket), 1);
    recorded->pending_bucket = row + bucket % SELPROF_ROW_BUCKETS * sizeof(uint64_t);
    return true;
}

#pragma GCC visibility pop

#endif
