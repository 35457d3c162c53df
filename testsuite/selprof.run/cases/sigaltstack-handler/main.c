/* A handler runs on an alternate stack, first in static memory and then in a
   buffer of main that lies above the interrupted frames. Either way it is
   called by the interrupted function, and that call stays open. */
#include <signal.h>
#include <stdio.h>
#include <time.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

enum { STACK_SIZE = 128 * 1024 };

static char static_stack[STACK_SIZE];
static volatile sig_atomic_t signals_seen;

static void note(void)
{
    signals_seen = signals_seen + 1;
}
static void carry_on(void)
{
    printf("%d\n", signals_seen);
}

static void handler(int number)
{
    if (number == SIGUSR1)
        note();
}

__attribute__((noinline)) static void work(void)
{
    raise(SIGUSR1);
    nap(10);
    carry_on();
}

static void work_with_stack(char *memory)
{
    stack_t stack = {.ss_sp = memory, .ss_size = STACK_SIZE};
    sigaltstack(&stack, NULL);
    work();
    work();
    stack.ss_flags = SS_DISABLE;
    sigaltstack(&stack, NULL);
}

int main(void)
{
    char local_stack[STACK_SIZE];
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    sigaction(SIGUSR1, &action, NULL);
    work_with_stack(static_stack);
    work_with_stack(local_stack);
    return 0;
}
