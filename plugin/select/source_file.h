/* The paths by which rules and reports know a source file. */
#ifndef SELPROF_PLUGIN_SELECT_SOURCE_FILE_H
#define SELPROF_PLUGIN_SELECT_SOURCE_FILE_H

#include "plugin/support/gcc.h"

struct source_file {
    const char *spelled;  /* absolute, with links as the build named them */
    const char *resolved; /* absolute, with links resolved */
    const char *mapped;   /* after -ffile-prefix-map; null if no such option applies */

    /* The one that goes into the object. A compiler cache hands an object on to other checkouts
     * whose prefixes are mapped to the same, so it must hold none of their real paths. */
    const char *recorded() const
    {
        return mapped ? mapped : resolved;
    }
};

/* The texts are never freed. */
source_file source_file_named(const char *path);

/* Stands for a header however the build reaches it, and in whichever checkout: a hash of its base
 * name and contents. */
uint64_t header_id(const source_file &header);

/* See SELPROF_FIELD_DIGEST. */
uint64_t digest_of(const source_file &file);

#endif
