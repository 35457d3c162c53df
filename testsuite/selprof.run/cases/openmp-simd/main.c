/* Selected calls in simd loops, in a function with simd clones, and in an ordered region, whose
   internal calls are the kind that the plugin's markers borrow. */
#include <stdio.h>

enum { SIZE = 1003 };

static int values[SIZE], order[SIZE], recorded;

static int scale(int value)
{
    return value * 3;
}

#pragma omp declare simd
__attribute__((noinline)) int square(int value)
{
    return value * value;
}

static void record(int value)
{
    order[recorded++] = value;
}

static long sweep(void)
{
    long sum = 0;
#pragma omp simd
    for (int i = 0; i < SIZE; i++)
        values[i] = scale(i);
#pragma omp simd
    for (int i = 0; i < SIZE; i++)
        values[i] = square(values[i]);
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < SIZE; i++) {
        sum += scale(values[i]);
#pragma omp ordered simd
        if (i % 2)
            record(i);
    }
    return sum;
}

int main(void)
{
    long sum = sweep();
    printf("%ld %d %d\n", sum, order[7], order[recorded - 1]);
    return 0;
}
