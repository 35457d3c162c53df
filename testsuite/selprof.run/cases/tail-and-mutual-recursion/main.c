/* Recursion that the optimiser turns into loops keeps its source-level
   counts, and recursive time is counted once, not once per level. */
#include <stdio.h>
#include <time.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static long sum_to(long n, long acc)
{
    return n ? sum_to(n - 1, acc + n) : acc;
}
static int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static int is_odd(int n);

static int is_even(int n)
{
    if (n > 0)
        return is_odd(n - 1);
    nap(20);
    return 1;
}

static int is_odd(int n)
{
    return n > 0 ? is_even(n - 1) : 0;
}

static void countdown(int n)
{
    if (n == 0)
        nap(20);
    else
        countdown(n - 1);
}

int main(void)
{
    printf("%ld\n", sum_to(1000, 0));
    printf("%d\n", fib(15));
    printf("%d\n", is_even(100));
    countdown(20);
    return 0;
}
