#include "runtime/baremetal/paths.h"

__attribute__((noinline)) selprof_offset selprof_make_path(selprof_link *link, path_record *caller,
                                                           uint32_t key)
{
    path_record *path = selprof_allocate(sizeof *path);
    if (!path)
        return 0;
    path->key = key;
    path->caller = offset_of(caller);
    path->shortest = UINT32_MAX;
    selprof_offset anchor = outer_anchor_of(path);
    if (selprof_is_open_under(anchor, function_of(path))) {
        path->flags = SELPROF_PATH_RECURSIVE;
        path->anchor = anchor;
    }
    signal_fence();
    return *link = offset_of(path);
}
