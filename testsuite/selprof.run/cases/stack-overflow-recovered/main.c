/* A recursion overflows the stack, perhaps within the runtime, and a handler on another stack
   jumps back. */
#include <setjmp.h>
#include <sys/resource.h>

#include "testsuite/programs/fixture.h"

enum { ATTEMPTS = 20 };

static sigjmp_buf safety;
static volatile long depth;

static void runaway(void)
{
    if (++depth)
        runaway();
    depth--;
}

static void recover(void)
{
    depth = 0;
}

static void escape(int number)
{
    (void)number;
    siglongjmp(safety, 1);
}

static void attempt(void)
{
    if (sigsetjmp(safety, 1) == 0)
        runaway();
    recover();
}

int main(void)
{
    static char spare[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = escape, .sa_flags = SA_ONSTACK}, NULL);
    setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20});
    for (int i = 0; i < ATTEMPTS; i++)
        attempt();
    return 0;
}
