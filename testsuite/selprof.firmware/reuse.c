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

/* A task that has deleted itself calls this, and the next of its name runs before that returns. */
static void yield(void)
{
    selprof_switch_task(NULL, NULL);
    run("first", 0);
}

int main(void)
{
    for (int i = 0; i < 100; i++) {
        run("first", 1);
        selprof_end_task(&block);
        run("second", 2);
        selprof_end_task(&block);
    }
    selprof_switch_task(&block, "first");
    selprof_end_task(&block);
    yield();
    run("unended", 5);
    run("last", 7);
    selprof_write(board_write_file);
    return 0;
}
