/* Two tasks, an interrupt, a recursion, a jump, and a call that is too long for 31 bits. */
#include "testsuite/selprof.firmware/fixture.h"

#include <setjmp.h>

SELPROF_FIRMWARE(BYTES, SELPROF_CLOCK(stepped_clock, 32), 1000);

static jmp_buf landing;
static char tasks[2];

static void counted(void)
{
    spend(1);
}

static void work(uint32_t time)
{
    spend(time);
    counted();
}

static void descend(int depth)
{
    work(2);
    if (depth)
        descend(depth - 1);
}

static void give_up(void)
{
    work(3);
    longjmp(landing, 1);
}

void PendSV_Handler(void)
{
    work(5);
}

static void interrupted(void)
{
    ICSR = PEND_PENDSV;
    await_exception();
    spend(7);
}

static void yield(void)
{
    selprof_switch_task(&tasks[1], "logger");
    work(11);
    selprof_switch_task(&tasks[0], "sensor");
}

static void send(void)
{
    spend(13);
    board_write_uart("booted\n", 7);
    selprof_write(board_write_uart);
    board_write_uart("done\n", 5);
}

int main(void)
{
    selprof_switch_task(&tasks[0], "sensor");
    descend(4);
    if (!setjmp(landing))
        give_up();
    interrupted();
    yield();
    work(3000000000U);
    send();
    return 0;
}
