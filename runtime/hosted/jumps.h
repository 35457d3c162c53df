/* Ways out of a call that pass no exit probe: jumps, switches of stack, and unwinding. */
#ifndef SELPROF_RUNTIME_HOSTED_JUMPS_H
#define SELPROF_RUNTIME_HOSTED_JUMPS_H

#include "runtime/hosted/contexts.h"

/* A checkpoint is the current node's offset and the number of frames; 0 where no call is open. */
EXPORTED PORT_PROBE uint64_t SELPROF_SYMBOL(checkpoint)(void);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(rewind)(uint64_t checkpoint);

EXPORTED int SELPROF_SYMBOL(personality)(int version, int actions, uint64_t exception_class,
                                         void *exception, void *unwind_context,
                                         uint64_t physical_function);

#pragma GCC visibility push(hidden)

/* The thread is about to run on another stack. Gives the checkpoint for selprof_switched_back. */
uint64_t selprof_switch_away(bool will_return);
void selprof_switched_back(uint64_t checkpoint);

#pragma GCC visibility pop

#endif
