/* Tasks that follow one another at one address. */
#include "fixture.h"

SELPROF_FIRMWARE(2048, SELPROF_CLOCK(stepped_clock, 32), 1000);

static int block;

static void work(uint32_t time)
{
    spend(time);
}

static void run(const char *name, uint32_t time)
{
    selprof_switch_task(&block, name);
    work(time);
    selprof_switch_task(NULL, NULL);
}

int main(void)
{
    for (int i = 0; i < 100; i++) {
        run("first", 1);
        selprof_end_task(&block);
        run("second", 2);
        selprof_end_task(&block);
    }
    run("unended", 5);
    run("last", 7);
    selprof_write(board_write_file);
    return 0;
}
