/* Functions of known lengths, each called often by a driver of its own. It prints each driver's
 * time by its own clock; built without probes, that is the truth about both. */
#include <stdio.h>
#include <time.h>

static unsigned long state = 1;

/* Each step waits for the one before, so calls cannot overlap. */
static inline __attribute__((always_inline, no_instrument_function)) void work(int steps)
{
    unsigned long value = state;
    for (int i = 0; i < steps; i++)
        value = (value ^ value >> 7) * 0x9e3779b97f4a7c15;
    state = value;
}

#define DEFINE(name, steps, calls)                        \
    __attribute__((noipa)) static void name(void)         \
    {                                                     \
        work(steps);                                      \
    }                                                     \
    __attribute__((noipa)) static void drive_##name(void) \
    {                                                     \
        for (long i = 0; i < (calls); i++)                \
            name();                                       \
    }

DEFINE(tiny, 2, 20000000)
DEFINE(brisk, 10, 4000000)
DEFINE(middling, 40, 10000000)
DEFINE(longer, 400, 100000)
DEFINE(rare, 40000, 1000)

static void report(const char *name, void (*drive)(void))
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    drive();
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%s %ld\n", name,
           (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
}

int main(void)
{
    report("tiny", drive_tiny);
    report("brisk", drive_brisk);
    report("middling", drive_middling);
    report("longer", drive_longer);
    report("rare", drive_rare);
    return 0;
}
