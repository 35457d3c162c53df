/* Functions of known lengths, each called often by a driver of its own. Each pair has a twin
 * without probes, and they take turns so that both meet the same machine. It prints the twins'
 * processor time, which is the truth about both the driver and its function. */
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

enum { TURNS = 20 };

#define PAIR(attribute, name, steps, calls)                                       \
    __attribute__((noipa, aligned(64), attribute)) static void name(void)         \
    {                                                                             \
        work(steps);                                                              \
    }                                                                             \
    __attribute__((noipa, aligned(64), attribute)) static void drive_##name(void) \
    {                                                                             \
        for (long i = 0; i < (calls) / TURNS; i++)                                \
            name();                                                               \
    }
#define DEFINE(name, steps, calls) \
    PAIR(used, name, steps, calls) PAIR(no_instrument_function, twin_##name, steps, calls)

DEFINE(tiny, 2, 5000000)
DEFINE(brisk, 10, 2000000)
DEFINE(middling, 40, 2000000)
DEFINE(longer, 400, 100000)
DEFINE(rare, 40000, 1000)

static __attribute__((no_instrument_function)) long cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void compare(const char *name, void (*drive)(void), void (*drive_twin)(void))
{
    long ns = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        drive();
        ns -= cpu_ns();
        drive_twin();
        ns += cpu_ns();
    }
    printf("%s %ld\ndrive_%s %ld\n", name, ns, name, ns);
}

int main(void)
{
#define COMPARE(name) compare(#name, drive_##name, drive_twin_##name)
    COMPARE(tiny);
    COMPARE(brisk);
    COMPARE(middling);
    COMPARE(longer);
    COMPARE(rare);
    return 0;
}
