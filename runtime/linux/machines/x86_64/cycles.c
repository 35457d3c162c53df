

#include "runtime/linux/system.h"

#define CLOCK_SOURCES "/sys/devices/system/clocksource/clocksource0/available_clocksource"

/* The kernel takes the counter off this list when it varies its rate or differs between cores. */
bool selprof_can_trust_cycles(void)
{
    LARGE static char sources[128];
    selprof_read_file(CLOCK_SOURCES, sources, sizeof sources);
    for (const char *word = sources; *word; word++) {
        if ((word == sources || word[-1] == ' ') && selprof_after(word, "tsc "))
            return true;
    }
    return false;
}
