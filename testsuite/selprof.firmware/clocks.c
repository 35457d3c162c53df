/* Calls that outlast many wrap-arounds of the clock. */
#include "fixture.h"

#ifdef STEPPED
SELPROF_FIRMWARE(1024, SELPROF_CLOCK(stepped_clock, 32), 1000000);
#else
SELPROF_FIRMWARE(1024, CLOCK, BOARD_HERTZ);
#endif

void SysTick_Handler(void)
{
#ifdef CLEARS_FLAG
    (void)BOARD_REGISTER(0xe000e010);
#endif
    selprof_tick();
}

static void lengthy(void)
{
    spin(5000000);
    for (int i = 0; i < 5; i++) {
        spend(2000000000);
        selprof_tick();
    }
}

int main(void)
{
    board_start_ticks(BOARD_HERTZ / 1000);
    lengthy();
    selprof_write(board_write_file);
    return 0;
}
