/* The data that goes into the object beside the code. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_OBJECT_H
#define SELPROF_PLUGIN_EMIT_LINUX_OBJECT_H

#include "plugin/support/gcc.h"

#include "abi/standby.h"

#define MODULE_SYMBOL SELPROF_SYMBOL_NAME(module)
#define IN_MODULE_GROUP "," MODULE_SYMBOL ",comdat\n"
#define STANDBY_SYMBOL SELPROF_SYMBOL_NAME(standby_module)
#define IN_STANDBY_GROUP "," STANDBY_SYMBOL ",comdat\n"
#define TRAMPOLINE_SYMBOL SELPROF_SYMBOL_NAME(trampoline)
#define STEPS_LABEL ".Lselprof_steps%u"
#define BIAS_SYMBOL SELPROF_SYMBOL_NAME(bias)
#define COUNTED_LABEL ".Lselprof_counted"
#define NEST_LABEL ".Lselprof_nest%u"
/* Weak and hidden. The linker takes all local routines of one section for the same. */
#define PERSONALITY_LABEL "selprof.personality.%" PRIx64

/* The label of a weak, hidden variable. */
void write_object_label(FILE *out, const char *symbol, size_t size);

/* Gives the number of the nest's label. */
unsigned write_nest(const selprof_nest &nest, const selprof_site *nest_sites);

/* Gives the number of their label. */
unsigned write_steps(const selprof_step *steps, unsigned count);

/* The offset, in the unit's counted section, of the counter that these functions share. */
unsigned offset_of_counter(const vec<uint64_t> &functions, bool is_batched);

/* At the end of the unit: the section that offset_of_counter() has filled. */
void write_counted();

#endif
