/* Names that are short enough for a frame, and still differ from one another.
 *
 *     int ns::Vec<int, std::allocator<int> >::at(long) const
 *         ns::     Vec::     at     <int>(long)
 *         scope    parent    base   distinction
 *
 * The distinction is what tells a function from the others of that name: template arguments and
 * parameters where they differ, or else its location. */
#ifndef SELPROF_CLI_FORMATS_HTML_SHORT_NAMES_H
#define SELPROF_CLI_FORMATS_HTML_SHORT_NAMES_H

#include "cli/model/functions.h"

/* All are printable, and all but the base may be empty. */
struct short_name {
    char *scope, *parent, *base, *distinction;
};

/* A struct short_name for each of `listed`, among which must be the function of each part. */
GArray *short_names_make(const GPtrArray *listed, const struct functions *functions);

#endif
