/* Which record a new thread gets. It takes over that of an ended thread of its own *kind*: one that
 * began in the same function and, but for digits, under the same name. So the figures of a record
 * belong to threads that do the same job, and nearly always to one name. */
#ifndef SELPROF_RUNTIME_HOSTED_THREAD_KINDS_H
#define SELPROF_RUNTIME_HOSTED_THREAD_KINDS_H

#include "runtime/hosted/contexts.h"

#pragma GCC visibility push(hidden)

/* With the lock held: a record for the calling thread, new or reused; or NULL. `first_call` is any
 * number that tells its first function from others. */
struct thread *selprof_choose_thread_record(uint64_t first_call);

/* The thread is ending, and has its last name. */
void selprof_note_last_name(const struct thread *thread);

/* Before another thread or process takes the record over. */
void selprof_keep_earlier_name(struct selprof_thread *thread);

#pragma GCC visibility pop

#endif
