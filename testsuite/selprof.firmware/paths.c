/* LEAVES functions under one caller, and so as many call paths, in a buffer of BYTES. */
#include "fixture.h"

SELPROF_FIRMWARE(BYTES, SELPROF_CLOCK(stepped_clock, 32), 1000);

static uint32_t sum;

static void first(void)
{
    spend(1);
}

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define FORTY(X) TEN(X, 1) TEN(X, 2) TEN(X, 3) TEN(X, 4)
#define DEFINE(n)              \
    static void leaf_##n(void) \
    {                          \
        sum++;                 \
        if (NESTED)            \
            first();           \
    }
#define ADDRESS(n) leaf_##n,
FORTY(DEFINE)

static void caller(void)
{
    static void (*const leaves[])(void) = {FORTY(ADDRESS)};
    first();
    for (int i = 0; i < LEAVES; i++)
        leaves[i]();
    first();
}

int main(void)
{
    for (int i = 0; i < 3; i++)
        caller();
    selprof_write(board_write_file);
    /* The last words are too few for a record, and one that overran would begin in them. */
    return sum == 3 * LEAVES && !selprof_buffer[BYTES / 8 - 2] ? 0 : 1;
}
