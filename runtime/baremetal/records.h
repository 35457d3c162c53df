/* The paths of abi/firmware.h, as runtime/anchors.h wants them. */
#ifndef SELPROF_RUNTIME_BAREMETAL_RECORDS_H
#define SELPROF_RUNTIME_BAREMETAL_RECORDS_H

#include "runtime/baremetal/buffer.h"

typedef uint32_t function_id;

static inline function_id function_of(const path_record *path)
{
    return path->key & ~SELPROF_KEY_RESUMED;
}

static inline path_record *anchor_of(path_record *path)
{
    return path->flags & SELPROF_PATH_RECURSIVE ? at(path->anchor) : path;
}

static inline selprof_offset outer_anchor_of(const path_record *path)
{
    return path->caller ? offset_of(anchor_of(at(path->caller))) : 0;
}

#endif
