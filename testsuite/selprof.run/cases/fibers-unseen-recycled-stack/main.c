/* Fibers that switch unseen are abandoned, and the next one gets the same stack. */
#include "testsuite/programs/unseen_switch.h"

static ucontext_t host;
static struct fiber fiber;

__attribute__((noinline)) static void wait_for_ever(void)
{
    switch_stacks(&fiber.context, &host);
}

static void task(void)
{
    wait_for_ever();
}

int main(void)
{
    for (int i = 0; i < 3000; i++) {
        make_fiber(&fiber, task, NULL);
        switch_stacks(&host, &fiber.context);
    }
    return 0;
}
