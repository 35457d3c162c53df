/* The paths of abi/firmware.h, as runtime/anchors.h wants them. */
#ifndef SELPROF_RUNTIME_BAREMETAL_RECORDS_H
#define SELPROF_RUNTIME_BAREMETAL_RECORDS_H

#include "runtime/baremetal/buffer.h"

typedef uint32_t function_id;

static inline function_id function_of(const path_record *path)
{
    return path->key & ~SELPROF_KEY_RESUMED;
}

/* The path itself, unless it is recursive. */
__attribute__((visibility("hidden"))) path_record *selprof_anchor_at(selprof_offset link);

static inline selprof_offset outer_anchor_of(const path_record *path)
{
    return path->caller ? offset_of(selprof_anchor_at(path->caller)) : 0;
}

#endif
