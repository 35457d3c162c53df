/* Recursions two million deep, which GCC turns into loops and jumps: direct, with a sum to carry,
 * mutual within a file and across two, past an empty destructor, and with arguments on the stack.
 */
#include "testsuite/programs/fixture.h"

long pong(long left);

static volatile long depth = 2000000;
static volatile long sink;

static void count_down(long left)
{
    if (left)
        count_down(left - 1);
    else
        nap(20);
}

static long length(long left)
{
    sink = left;
    return left ? 1 + length(left - 1) : 0;
}

static bool is_odd(long left);

static bool is_even(long left)
{
    sink = left;
    return left ? is_odd(left - 1) : true;
}

static bool is_odd(long left)
{
    return left ? is_even(left - 1) : false;
}

__attribute__((noinline)) static long finish()
{
    nap(20);
    return 7;
}

long ping(long left)
{
    return left ? pong(left - 1) : finish();
}

struct guard {
    ~guard() // NOLINT(performance-trivially-destructible)
    {
    }
};

static long wrapped(long left)
{
    guard unused;
    sink = left;
    return left ? wrapped(left - 1) : 3;
}

__attribute__((noinline)) long spill(long a, long b, long c, long d, long e, long f, long g, long h,
                                     long left)
{
    sink = a;
    return left ? spill(b, c, d, e, f, g, h, a, left - 1) : a;
}

int main()
{
    count_down(depth);
    printf("%ld\n", length(depth));
    printf("%d\n", is_even(depth));
    printf("%ld\n", ping(depth));
    printf("%ld\n", wrapped(depth));
    printf("%ld\n", spill(1, 2, 3, 4, 5, 6, 7, 8, depth));
}
