#include "runtime/anchors.h"

bool selprof_is_open_under(selprof_offset anchor, function_id function)
{
    while (anchor) {
        const path_record *path = at(anchor);
        if (function_of(path) == function)
            return true;
        anchor = outer_anchor_of(path);
    }
    return false;
}
