/* The object's catalog: see abi/catalog.h. */
#ifndef SELPROF_PLUGIN_SELECT_CATALOG_H
#define SELPROF_PLUGIN_SELECT_CATALOG_H

#include <stdint.h>

class choice;

/* `obstacle` is why it has no probes, or null. */
void add_to_catalog(const choice &chosen, const char *obstacle);
/* Skipped functions do not count: with nothing else, the object must be the plain one. */
bool catalog_is_empty();
/* A program's own probes do not. */
bool needs_runtime();
void write_catalog();

/* While functions are being compiled: GCC has saved some calls of this one. */
void write_saved_calls(uint64_t function);

/* Under LTO, tell the catalogs that this compiler has the plugin. */
void answer_link_check();

/* Before each LTO stream is written. GCC 12 would put the catalog into an accelerator's code. */
void keep_catalog_on_host();

#endif
