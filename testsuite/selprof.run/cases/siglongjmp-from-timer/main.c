/* Timer signals interrupt hot short calls and recursion, mostly within a probe. The handler
   recurses too, and every other time it jumps out. A jump may cut off one entry whose body has not
   yet counted itself; nothing else may differ. */
#include <setjmp.h>

#include "testsuite/programs/fixture.h"

enum { JUMPS = 1500 };

static sigjmp_buf restart;
static volatile long steps[2], descents[2], ticks, jumps, settled;

static void step(int in_handler)
{
    steps[in_handler]++;
}

static void descend(int in_handler, int depth)
{
    descents[in_handler]++;
    if (depth)
        descend(in_handler, depth - 1);
    step(in_handler);
}

static void on_tick(void)
{
    ticks++;
}

static void handle(int number)
{
    (void)number;
    descend(1, 80);
    on_tick();
    if (ticks % 2 == 0)
        siglongjmp(restart, 1);
    alarm_soon();
}

static void settle(void)
{
    settled++;
}

static void run(void)
{
    if (sigsetjmp(restart, 1)) {
        settle();
        if (++jumps == JUMPS)
            return;
    }
    alarm_soon();
    for (;;)
        descend(0, (int)(steps[0] % 100));
}

int main(void)
{
    on_alarm(handle);
    run();
    nap(200);
    long all_steps = steps[0] + steps[1];
    long all_descents = descents[0] + descents[1];
    /* The compiler may count an inlined entry a few instructions from its body's store. */
    OBSERVE("calls step %ld %ld", all_steps - JUMPS, all_steps + JUMPS);
    OBSERVE("calls descend %ld %ld", all_descents - JUMPS, all_descents + JUMPS);
    return 0;
}
