/* A second's work, of which two functions each have a twentieth: one in long calls, and one in
 * short calls that get sampled. It prints the processor time of each part. */
#include <stdio.h>
#include <time.h>

#define UNSELECTED static inline __attribute__((always_inline, no_instrument_function))

enum { ROUNDS = 1000, STEPS = 44000, SHORT_STEPS = 80 };

static unsigned long state = 1;

UNSELECTED void work(int steps)
{
    unsigned long value = state;
    for (int i = 0; i < steps; i++)
        value = (value ^ value >> 7) * 0x9e3779b97f4a7c15;
    state = value;
}

UNSELECTED long cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

__attribute__((noipa)) static void clocked(void)
{
    work(STEPS);
}

__attribute__((noipa)) static void sampled(void)
{
    work(SHORT_STEPS);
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
        work(18 * STEPS);
    }
    printf("clocked %ld\nsampled %ld\n", clocked_ns, sampled_ns);
    return 0;
}
