/* The data that goes into the object beside the code. */
#ifndef SELPROF_PLUGIN_LINUX_OBJECT_H
#define SELPROF_PLUGIN_LINUX_OBJECT_H

#include "plugin/gcc.h"

#include "abi/probe.h"

#define MODULE_SYMBOL SELPROF_SYMBOL_NAME(module)
#define IN_MODULE_GROUP "," MODULE_SYMBOL ",comdat\n"
#define DISTANCE_SYMBOL SELPROF_SYMBOL_NAME(distance)
#define COUNTED_LABEL ".Lselprof_counted"
#define NEST_LABEL ".Lselprof_nest%u"
#define PERSONALITY_LABEL ".Lselprof_personality%" PRIx64

void write_module(FILE *out);
/* These give the number of the nest's label, and the counter's place in the unit's counted section.
 */
unsigned write_nest(const selprof_nest &nest, const selprof_site *nest_sites);
unsigned place_of_counter(const vec<uint64_t> &functions);
/* Some function of this unit calls the runtime. */
void note_probes();
void finish_output();

#endif
