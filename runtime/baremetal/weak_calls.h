/* What the runtime tells the options in options/. Each of those is an object of its own, which only
 * firmware that asks for it links. Without it these are undefined, and ARM's ABI has the linker
 * turn each call into a no-op. */
#ifndef SELPROF_RUNTIME_BAREMETAL_WEAK_CALLS_H
#define SELPROF_RUNTIME_BAREMETAL_WEAK_CALLS_H

#include "runtime/baremetal/buffer.h"

#define WEAK __attribute__((weak))

/* `flags` is 0 or SELPROF_PATH_TRACED. */
WEAK void selprof_trace_entry(path_record *path, uint32_t flags);
WEAK void selprof_trace_exit(const path_record *path);

/* After a change of `running` or `sender`. */
WEAK void selprof_trace_turn(void);
WEAK void selprof_trace_sender(void);

WEAK void selprof_note_duration(path_record *path, uint32_t packed);

/* At a switch of tasks. Either may be NULL. */
WEAK void selprof_switch_own_probe(context_record *former, context_record *next);

#endif
