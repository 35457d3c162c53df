/* The object's catalog: see abi/catalog.h. */
#ifndef SELPROF_PLUGIN_SELECT_CATALOG_H
#define SELPROF_PLUGIN_SELECT_CATALOG_H

#include "abi/catalog.h"

class choice;

/* A loop, call statement or OpenMP construct of a function. */
struct part {
    selprof_part_kind kind;
    unsigned line, number;
    const char *callee;
    uint64_t id;
};

/* `obstacle` is why it has no probes, or null. */
void add_to_catalog(const choice &chosen, const char *obstacle);
void add_part_to_catalog(const choice &owner, const part &added);

/* After the function itself. The texts are those of enum selprof_values_field. */
void add_values_to_catalog(uint64_t function, const char *by, const char *type,
                           const char *enumerators, const char *sums);
/* True also if it has only skipped functions, as the object must then be the plain one. */
bool catalog_is_empty();
/* Whether any function has probes other than the program's own. */
bool needs_runtime();
void write_catalog();

/* Notes in the object that some calls of this function, which the source makes, are not counted. */
void write_saved_calls(uint64_t function);

/* Under LTO, tell the catalogs that this compiler has the plugin. */
void answer_link_check();

/* Before each LTO stream is written. GCC 12 would put the catalog into an accelerator's code. */
void keep_catalog_on_host();

#endif
