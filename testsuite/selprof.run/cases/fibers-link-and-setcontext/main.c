/* One fiber ends into another by uc_link, which leaves by setcontext. Then setcontext serves as a
   jump within one stack. */
#include <stdio.h>

#include "testsuite/programs/fiber.h"

enum { ROUNDS = 1000 };

static ucontext_t scheduler, start;
static struct fiber fibers[2];
static volatile int notes, tries;

static void note(void)
{
    notes++;
}

static void quit(void)
{
    setcontext(&scheduler);
}

static void first(void)
{
    note();
}

static void second(void)
{
    note();
    quit();
}

static void schedule(void)
{
    make_fiber(&fibers[0], first, &fibers[1].context);
    make_fiber(&fibers[1], second, NULL);
    swapcontext(&scheduler, &fibers[0].context);
    note();
}

static void again(void)
{
    setcontext(&start);
}

static void retry(void)
{
    getcontext(&start);
    note();
    if (++tries < ROUNDS)
        again();
}

int main(void)
{
    for (int i = 0; i < ROUNDS; i++)
        schedule();
    retry();
    printf("%d\n", notes);
    return 0;
}
