/* Making a ucontext fiber, for the run tests. */
#ifndef SELPROF_TESTSUITE_PROGRAMS_FIBER_H
#define SELPROF_TESTSUITE_PROGRAMS_FIBER_H

#include <ucontext.h>

struct fiber {
    ucontext_t context;
    char stack[32 * 1024];
};

/* When `entry` returns, `next` goes on. */
static void make_fiber(struct fiber *fiber, void (*entry)(void), ucontext_t *next)
{
    getcontext(&fiber->context);
    fiber->context.uc_stack.ss_sp = fiber->stack;
    fiber->context.uc_stack.ss_size = sizeof fiber->stack;
    fiber->context.uc_link = next;
    makecontext(&fiber->context, entry, 0);
}

#endif
