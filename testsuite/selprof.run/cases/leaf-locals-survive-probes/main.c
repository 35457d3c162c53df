/* A leaf function may keep its variables below the stack pointer, where a probe's hidden call would
 * overwrite them. */
#include <stdio.h>

static inline __attribute__((always_inline)) long square(long value)
{
    return value * value;
}

__attribute__((noinline)) static long sum_of_squares(long first)
{
    volatile long cells[8];
    long sum = 0;
    for (int i = 0; i < 8; i++)
        cells[i] = first + i;
    for (int i = 0; i < 8; i++)
        sum += square(cells[i]);
    return sum;
}

int main(void)
{
    printf("%ld\n", sum_of_squares(3));
    return 0;
}
