/* Splitting a catalog, from a profile or a binary, into its entries. */
#ifndef SELPROF_CLI_READ_CATALOG_H
#define SELPROF_CLI_READ_CATALOG_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "abi/catalog.h"

struct catalog_entry {
    enum selprof_entry_kind kind;
    const char *fields[SELPROF_FUNCTION_FIELDS]; /* these point into the catalog's bytes */

    /* A function's numeric fields. */
    uint64_t id;
    unsigned line, rule;
    unsigned metrics;
    const char *counter; /* the function that `+counter=` names, which is printable; or NULL */
    bool optimised;      /* a SELPROF_ENTRY_SAVED_CALLS names it; those are not listed themselves */

    /* From its SELPROF_ENTRY_PART and SELPROF_ENTRY_SOURCE, which are not either; or all 0. */
    enum selprof_part_kind part;
    uint64_t owner;
    unsigned part_number;
    const char *part_callee;
    unsigned last_line;
    uint64_t digest;
    const char *values[SELPROF_VALUES_FIELDS]; /* all NULL without a SELPROF_ENTRY_VALUES */
};

/* An array of struct catalog_entry, or NULL if the bytes are not a catalog. */
GArray *catalog_parse(const char *bytes, size_t size);

#endif
