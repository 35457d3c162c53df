/* The catalogs and function symbols of an executable, a library, an object or an archive. The
 * symbols of the start-up code are left out. */
#ifndef SELPROF_CLI_READ_BINARY_H
#define SELPROF_CLI_READ_BINARY_H

#include "cli/base/failure.h"

struct binary_visitor {
    /* `entries` is what catalog_parse() gave. Neither argument outlives the call. */
    void (*catalog)(void *context, const GArray *entries);
    void (*symbol)(void *context, const char *symbol, bool defined);
    void *context;
};

bool binary_read(const char *path, const struct binary_visitor *visitor, GError **error);

/* The contents of an ELF file's section; or NULL, with an error. */
GBytes *binary_section(const char *path, const char *name, GError **error);

#endif
