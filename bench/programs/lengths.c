/* Functions of known lengths, each called often by a driver of its own. Each pair has a twin
 * without probes, and they take turns so that both meet the same machine. It prints the twins'
 * processor time, which is the truth about both the driver and its function. */
#include <stdio.h>

#include "work.h"

static unsigned long state = 1;

enum { TURNS = 20 };

#define PAIR(attribute, name, steps, calls)                                       \
    __attribute__((noipa, aligned(64), attribute)) static void name(void)         \
    {                                                                             \
        work(&state, steps);                                                      \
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
