/* Times for flame graphs, in which a call path must be exactly as wide as its parts. Measured
 * totals are not: a recursive path has none, and sampled ones differ by their errors. */
#ifndef SELPROF_CLI_FORMATS_COMMON_FLAME_H
#define SELPROF_CLI_FORMATS_COMMON_FLAME_H

#include "cli/formats/common/view.h"

struct flame {
    uint64_t self_ns;  /* over a function's paths, these add up to its own self time */
    uint64_t width_ns; /* the self times at and beneath the path */
    bool chosen;       /* by the view; any other path has no self time */
};

/* Returns an array parallel to the aggregate's paths. */
struct flame *flame_derive(const struct view *view, const struct aggregate *aggregate);

#endif
