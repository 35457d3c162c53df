/* Runs three rounds. The bytes at SWITCHES, after their number, switch the probes after the first.
 */
#include "fixture.h"

SELPROF_FIRMWARE(2048, SELPROF_CLOCK(stepped_clock, 32), 1000);
SELPROF_TRACE(256);

#define SWITCHES 0x20002000

static int values[64];

static int twice(int value)
{
    return 2 * value;
}

__attribute__((noinline)) static float leaf(float value, int a, int b, int c)
{
    spend(1);
    return value + (float)(a + b + c);
}

static void branch(void)
{
    spend(10);
    if (leaf(1, 2, 3, 4) != 10)
        board_exit(1);
}

static void always(void)
{
    spend(100);
}

__attribute__((noinline)) static void round_of(int calls)
{
    for (int i = 0; i < 64; i++)
        values[i] = twice(i);
    while (calls--) {
        branch();
        always();
    }
}

int main(void)
{
    round_of(1);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const uint32_t *switches = (const uint32_t *)SWITCHES;
    if (*switches && selprof_select(switches + 1, *switches))
        board_write_uart("refused", 7);
    round_of(10);
    round_of(100);
    selprof_write(board_write_file);
    return values[63] != 126;
}
