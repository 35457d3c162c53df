#include "testsuite/selprof.sampler/hot.h"

static volatile long steps;

__attribute__((noinline)) static void step(void)
{
    steps++;
}

__attribute__((noinline)) static void step_anew(void)
{
    step();
}

void run_steps(int count)
{
    if (count < 0)
        step_anew();
    for (int i = 0; i < count; i++)
        step();
}
