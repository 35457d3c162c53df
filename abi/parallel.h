/* The callers of an OpenMP region or task, which another thread than its function's may run.
 *
 *     the function:  data.caller = current_path(); GOMP_parallel(body, &data, ...);
 *     the body:      saved = borrow_callers(data->caller); entry; ...; exit; return_callers(saved);
 *
 * The calls on that path which the thread does not have open itself become sites with the flag
 * SELPROF_SITE_BORROWED. These entry points follow the usual calling convention. */
#ifndef SELPROF_ABI_PARALLEL_H
#define SELPROF_ABI_PARALLEL_H

#include "abi/probe.h"

/* 0 if no selected call is open. */
selprof_offset SELPROF_SYMBOL(current_path)(void);

void *SELPROF_SYMBOL(borrow_callers)(selprof_offset path);
void SELPROF_SYMBOL(return_callers)(void *saved);

#endif
