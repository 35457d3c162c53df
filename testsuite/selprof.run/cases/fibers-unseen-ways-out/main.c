/* Two fibers with neighbouring stacks switch straight to each other, unseen. Both call the same
   function, from below large frames, a jump, a handler and a fork. */
#include <setjmp.h>

#include "testsuite/programs/fixture.h"
#include "testsuite/programs/unseen_switch.h"

enum { ROUNDS = 50, STACK = 128 << 10 };

static ucontext_t host, upper, lower;
static char stacks[2][STACK];
static volatile int sum;

__attribute__((noinline)) static void leaf(void)
{
    sum++;
}

__attribute__((noinline)) static void buffered(void)
{
    volatile char buffer[40 << 10];
    buffer[sum % sizeof buffer] = 1;
    leaf();
    buffer[0] = buffer[sum % sizeof buffer];
}

__attribute__((noinline)) static void jump_out(jmp_buf target)
{
    switch_stacks(&lower, &upper);
    longjmp(target, 1);
}

static void handler(int number)
{
    (void)number;
    leaf();
}

__attribute__((noinline)) static void forking(void)
{
    pid_t child = fork();
    if (child == 0) {
        leaf();
        switch_stacks(&upper, &host);
    }
    await_success(child);
}

static void ping(void)
{
    for (int i = 0; i < ROUNDS; i++) {
        leaf();
        buffered();
        switch_stacks(&upper, &lower);
    }
    forking();
}

static void pong(void)
{
    for (;;) {
        jmp_buf target;
        leaf();
        raise(SIGALRM);
        if (!setjmp(target))
            jump_out(target);
    }
}

static void prepare(ucontext_t *context, char *stack, void (*entry)(void))
{
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
    context->uc_link = &host;
    makecontext(context, entry, 0);
}

int main(void)
{
    on_alarm(handler);
    prepare(&upper, stacks[1], ping);
    prepare(&lower, stacks[0], pong);
    leaf();
    switch_stacks(&host, &upper);
    leaf();
    return 0;
}
