/* The functions of some binaries: those in their catalogs, and those that only have a symbol. */
#ifndef SELPROF_CLI_CHECK_INVENTORY_H
#define SELPROF_CLI_CHECK_INVENTORY_H

#include "cli/base/failure.h"
#include "cli/model/functions.h"

/* A function that no catalog has. */
struct bare_symbol {
    struct function function; /* with a symbol and a name alone */
    bool defined;             /* or else only called */
};

struct inventory {
    struct functions *functions;
    GPtrArray *symbols; /* struct bare_symbol, each with a name of its own */
    GPtrArray *plain;   /* the paths of the binaries that have no catalog */
};

/* Returns NULL on failure. */
struct inventory *inventory_read(char **paths, GError **error);
void inventory_free(struct inventory *inventory);

/* The few names that are nearest to a rule's pattern, the nearest first. */
GPtrArray *inventory_nearest(const struct inventory *inventory, const char *pattern);

#endif
