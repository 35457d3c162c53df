/* Each thread's variables. They lie in static thread-local storage if the loader had some to spare,
 * and otherwise in a table of the port's. So the runtime needs none, and never makes dlopen fail.
 */
#ifndef SELPROF_RUNTIME_HOSTED_THREAD_VARIABLES_H
#define SELPROF_RUNTIME_HOSTED_THREAD_VARIABLES_H

#include "runtime/hosted/os.h"

struct thread_variables {
    struct context *context;  /* never NULL; an executable's probes read it */
    struct thread *thread;    /* its record, if it has one */
    uintptr_t cached_context; /* selprof_context_word, in static storage */
};

#pragma GCC visibility push(hidden)

/* Shared by the threads for which there is no memory. They get no record. */
extern struct thread_variables selprof_no_variables;

/* From the thread pointer; 0 until port_find_variables() has found them in static storage. */
extern intptr_t selprof_variables_offset;

/* Holds the context's distance from selprof_no_context, or 0. Its offset is 0 if there is none. */
extern struct thread_word selprof_context_word;

__attribute__((cold)) struct thread_variables *port_find_variables(void);

/* Set the calling thread's selprof_context_word. */
void port_cache_context(struct thread_variables *own, uintptr_t distance);

#pragma GCC visibility pop

static inline struct thread_variables *own_variables(void)
{
    intptr_t offset = selprof_variables_offset;
    return offset ? (struct thread_variables *)(port_thread_pointer() + offset)
                  : port_find_variables();
}

static inline uintptr_t read_thread_word(intptr_t tls_offset)
{
    return __builtin_expect(tls_offset != 0, 1)
               ? *(const uintptr_t *)(port_thread_pointer() + tls_offset)
               : 0;
}

#endif
