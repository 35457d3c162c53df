/* What the runtime tells the options in options/. Each of those is an object of its own, which only
 * firmware that asks for it links. Without it these are undefined, and ARM's ABI has the linker
 * turn each call into a no-op. */
#ifndef SELPROF_RUNTIME_BAREMETAL_HOOKS_H
#define SELPROF_RUNTIME_BAREMETAL_HOOKS_H

#include "runtime/baremetal/buffer.h"

#define HOOK __attribute__((weak))

/* `flags` is 0 or SELPROF_PATH_TRACED. */
HOOK void selprof_trace_entry(path_record *path, uint32_t flags);
HOOK void selprof_trace_exit(const path_record *path);

/* After a change of `running` or `sender`. */
HOOK void selprof_trace_turn(void);
HOOK void selprof_trace_sender(void);

HOOK void selprof_note_duration(path_record *path, uint32_t packed);

/* At a switch of tasks. Either may be NULL. */
HOOK void selprof_switch_own_probe(context_record *former, context_record *next);

#endif
