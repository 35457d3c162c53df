/* Nothing but task switches, which the runtime hears of if HOOK is 1. */
#include "fixture.h"

SELPROF_FIRMWARE(1024, SELPROF_SYSTICK, BOARD_HERTZ);

int main(void)
{
    static const char names[][8] = {"sensor", "logger"};
    board_start_ticks(1 << 24);
    selprof_tick();
    for (int i = 0; i < 5000; i++) {
        if (HOOK)
            selprof_switch_task(names[i % 2], names[i % 2]);
        spin(10);
    }
    selprof_write(board_write_file);
    return 0;
}
