/* An option's part of the buffer. */
#ifndef SELPROF_RUNTIME_BAREMETAL_OPTIONS_AREA_H
#define SELPROF_RUNTIME_BAREMETAL_OPTIONS_AREA_H

#include "runtime/baremetal/buffer.h"

INLINE void set_aside(struct selprof_firmware_area *area, uint32_t length)
{
    size_t size = SELPROF_CELL;
    while (size < length * SELPROF_LINK_UNIT) /* a Cortex-M0 cannot divide */
        size += SELPROF_CELL;
    void *start = length ? selprof_allocate(size) : NULL;
    area->length = length;
    if (start)
        area->start = offset_of(start);
}

#endif
