/* A switch of stacks that passes the runtime's wrapper by, as one written in assembly does. */
#ifndef SELPROF_TESTSUITE_PROGRAMS_UNSEEN_SWITCH_H
#define SELPROF_TESTSUITE_PROGRAMS_UNSEEN_SWITCH_H

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stddef.h>

#include "testsuite/programs/fiber.h"

static int (*switch_stacks)(ucontext_t *save, const ucontext_t *load);

__attribute__((constructor)) static void find_switch(void)
{
    switch_stacks = (__typeof__(switch_stacks))dlsym(dlopen(LIBC_SO, RTLD_LAZY), "swapcontext");
}

#endif
