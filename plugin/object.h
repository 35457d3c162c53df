/* The data that goes into the object beside the code. */
#ifndef SELPROF_PLUGIN_OBJECT_H
#define SELPROF_PLUGIN_OBJECT_H

#include "plugin/gcc.h"

#include "abi/probe.h"

#define MODULE_SYMBOL SELPROF_SYMBOL_NAME(module)
#define DISTANCE_SYMBOL SELPROF_SYMBOL_NAME(distance)
#define PLUGIN_PRESENT ".Lselprof_plugin"
#define COUNTED_LABEL ".Lselprof_counted"
#define NEST_LABEL ".Lselprof_nest%u"
#define PERSONALITY_LABEL ".Lselprof_personality%" PRIx64

class choice;

/* catalog.cc. `obstacle` is why it has no probes, or null. */
void add_to_catalog(const choice &chosen, const char *obstacle);
/* Skipped functions do not count: with nothing else, the object must be the plain one. */
bool catalog_is_empty();
/* A program's own probes do not. */
bool needs_runtime();
void write_catalog();

/* object.cc. */
void start_output();
void write_module(FILE *out);
/* These give the number of the nest's label, and the counter's place in the unit's counted section.
 */
unsigned write_nest(const selprof_nest &nest, const selprof_site *nest_sites);
unsigned place_of_counter(const vec<uint64_t> &functions);
void write_personality(uint64_t host);
/* Some function of this unit calls the runtime. */
void note_probes();
void finish_output();

#endif
