/* A cycle of tail calls that would overflow the stack if it kept its frames, and a loop that GCC
 * makes a memset. */
#include "fixture.h"

SELPROF_FIRMWARE(2048, SELPROF_CLOCK(stepped_clock, 32), 1000);

static char bytes[1000];

static int pong(int left);

__attribute__((noipa)) static int ping(int left)
{
    spend(1);
    return left ? pong(left - 1) : 0;
}

__attribute__((noipa)) static int pong(int left)
{
    spend(2);
    return ping(left);
}

static void clear_one(int index)
{
    bytes[index] = 0;
}

__attribute__((noipa)) static void clear_all(int count)
{
    for (int i = 0; i < count; i++)
        clear_one(i);
}

int main(void)
{
    ping(10000);
    clear_all(sizeof bytes);
    selprof_write(board_write_file);
    return bytes[7];
}
