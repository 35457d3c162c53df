/* Calls of 1 to 1000 ticks, after a warm-up within a call that stays open across the reset. */
#include "fixture.h"

SELPROF_FIRMWARE(4096, SELPROF_CLOCK(stepped_clock, 32), 1000);
#ifdef HISTOGRAMS
SELPROF_PERCENTILES(HISTOGRAMS);
#endif

static void varied(uint32_t time)
{
    spend(time);
}

static void counted(void)
{
}

static void deep(void)
{
    varied(5000);
}

static void deeper(void)
{
    deep();
}

static void session(void)
{
    deeper();
    counted();
    selprof_reset();
    for (uint32_t time = 1; time <= 1000; time++) {
        varied(time);
        counted();
    }
}

int main(void)
{
    session();
    selprof_write(board_write_file);
    return 0;
}
