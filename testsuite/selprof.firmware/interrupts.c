/* A timer, and a second interrupt within it, call the functions that the main loop is in. */
#include "fixture.h"

SELPROF_FIRMWARE(4096, SELPROF_SYSTICK, BOARD_HERTZ);

#define NVIC_ENABLE BOARD_REGISTER(0xe000e100)
#define NVIC_PEND BOARD_REGISTER(0xe000e200)
#define SYSTICK_PRIORITY BOARD_REGISTER(0xe000ed20)

enum { TICKS = 3000, ROUNDS = 20000, TICK_CYCLES = 15013 };

static volatile uint32_t ticks, rounds_at_last_tick, rounds;

static float counted(float value)
{
    return value + 1;
}

static float leaf(float value)
{
    return counted(value) + 1;
}

static float nest(int depth, float value)
{
    return depth ? nest(depth - 1, value) + 1 : leaf(value);
}

static void check(float value, float wanted)
{
    if (value != wanted)
        board_exit(1);
}

static void urgent(void)
{
    check(leaf((float)ticks), (float)ticks + 2);
}

void IRQ0_Handler(void)
{
    urgent();
}

static void tick(void)
{
    check(nest(1, 0), 3);
    NVIC_PEND = 1;
    await_exception();
    rounds_at_last_tick = rounds;
}

void SysTick_Handler(void)
{
    selprof_tick();
    if (ticks < TICKS) {
        tick();
        ticks++;
    }
}

static void work(void)
{
    for (; rounds < ROUNDS; rounds++) {
        check(nest(5, (float)rounds), (float)rounds + 7);
        spin(1 + rounds % 97); /* so that the timer meets every instruction */
    }
}

int main(void)
{
    SYSTICK_PRIORITY = 0x80U << 24;
    NVIC_ENABLE = 1;
    board_start_ticks(TICK_CYCLES);
    work();
    selprof_write(board_write_file);
    return ticks == TICKS && rounds_at_last_tick < ROUNDS ? 0 : 2;
}
