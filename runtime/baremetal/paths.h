/* Finding the record of a call path. */
#ifndef SELPROF_RUNTIME_BAREMETAL_PATHS_H
#define SELPROF_RUNTIME_BAREMETAL_PATHS_H

#include "runtime/anchors.h"

/* Where the path's link is, or belongs, in the tree whose top is at `link`. */
INLINE selprof_link *locate_path(selprof_link *link, const path_record *caller, uint32_t key)
{
    for (uint32_t bits = key; *link;) {
        path_record *path = at(*link);
        if (path->key == key && ((path_record *)at(path->caller))->key == caller->key)
            break;
        bits >>= 1;
        link = &path->branches[bits & 1];
    }
    return link;
}

/* Gives the new path, which `link` then leads to; or 0 without space. */
__attribute__((visibility("hidden"))) selprof_offset
selprof_make_path(selprof_link *link, path_record *caller, uint32_t key);

#endif
