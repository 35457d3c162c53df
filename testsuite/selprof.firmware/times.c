/* Calls whose times are known to the tick, with a clock of only eight bits. */
#include <setjmp.h>

#include "fixture.h"

SELPROF_FIRMWARE(2048, SELPROF_CLOCK(stepped_clock, 8), 1000);

static jmp_buf landing;

static void inner(uint32_t time)
{
    spend(time);
}

static void outer(void)
{
    spend(100);
    inner(7);
    inner(200);
}

static void odd(int depth);

static void put(void)
{
}

static void visit(void)
{
    put();
}

static void even(int depth)
{
    spend(1);
    if (depth)
        odd(depth - 1);
    spend(2);
}

static void odd(int depth)
{
    spend(10);
    visit();
    even(depth - 1);
    spend(20);
}

static void dive(int depth)
{
    spend(1);
    if (depth > 0)
        dive(depth - 1);
    if (depth == 0)
        longjmp(landing, 1);
    spend(1); /* never reached, but it keeps the call from being a tail call */
}

static void after_jump(void)
{
    spend(3);
}

static void catcher(void)
{
    if (!setjmp(landing))
        dive(9);
    spend(50);
    after_jump();
}

static void handled(void)
{
    spend(30);
}

void PendSV_Handler(void)
{
    handled();
}

static void interrupted(void)
{
    spend(4);
    ICSR = PEND_PENDSV;
    await_exception();
}

static void still_open(void)
{
    spend(9);
    selprof_write(board_write_file);
}

int main(void)
{
    outer();
    even(200);
    catcher();
    interrupted();
    still_open();
    return 0;
}
