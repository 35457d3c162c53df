/* A second's work, of which two functions each have a twentieth: one in long calls, and one in
 * short calls that get sampled. It prints the processor time of each part. */
#include <stdio.h>

#include "work.h"

enum { ROUNDS = 1000, STEPS = 44000, SHORT_STEPS = 80 };

static unsigned long state = 1;

__attribute__((noipa)) static void clocked(void)
{
    work(&state, STEPS);
}

__attribute__((noipa)) static void sampled(void)
{
    work(&state, SHORT_STEPS);
}

int main(void)
{
    long clocked_ns = 0, sampled_ns = 0;
    for (int round = 0; round < ROUNDS; round++) {
        long start = cpu_ns();
        clocked();
        long middle = cpu_ns();
        for (int i = 0; i < STEPS / SHORT_STEPS; i++)
            sampled();
        clocked_ns += middle - start;
        sampled_ns += cpu_ns() - middle;
        work(&state, 18 * STEPS);
    }
    printf("clocked %ld\nsampled %ld\n", clocked_ns, sampled_ns);
    return 0;
}
