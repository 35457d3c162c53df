/* The runtime's threads, which are raw kernel threads. So they end with the process or at an exec,
 * and no wait sees them. libc does not know of them, keeps its single-thread shortcuts, and
 * allocates nothing for them. They have all signals blocked, and no thread-local storage. */
#ifndef SELPROF_RUNTIME_LINUX_RAW_THREADS_H
#define SELPROF_RUNTIME_LINUX_RAW_THREADS_H

#include "runtime/linux/system.h"

enum raw_thread { SAMPLER, LISTENER, RAW_THREADS };

#pragma GCC visibility push(hidden)

bool selprof_is_running(enum raw_thread thread);

/* These two need the lock. The first gives the thread's number, or 0. The second waits until it
 * has left the process, which must come before another launch. */
long selprof_launch(enum raw_thread thread, void (*function)(void));
void selprof_await_departure(enum raw_thread thread);

/* In the child of a fork. */
void selprof_forget_raw_threads(void);

/* Whether the program's own threads have all ended. `state_file` is /proc/self/stat. `status` is
 * set to the main thread's, if it has ended. */
bool selprof_is_last_thread(long state_file, int *status);

#pragma GCC visibility pop

#endif
