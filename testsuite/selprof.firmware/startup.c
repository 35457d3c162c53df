/* A clock that follows a pointer in .data, as vendors' timer handles do. */
#include "fixture.h"

static volatile uint32_t *volatile timer = &milliseconds;

UNSELECTED uint32_t clock_of_handle(void)
{
    return *timer;
}

SELPROF_FIRMWARE(1024, SELPROF_CLOCK(clock_of_handle, 32), 1000);
