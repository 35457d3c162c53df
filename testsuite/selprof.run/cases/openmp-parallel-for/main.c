/* The outlined body of a parallel loop is a row beneath the function around it, though only the
   first thread has that function on its stack. GCC calls the body *._omp_fn.0. */
#include <omp.h>
#include <stdio.h>

static long cell(long i)
{
    return i * i % 13;
}

static long sweep(void)
{
    long sum = 0;
#pragma omp parallel for num_threads(4) schedule(static) reduction(+ : sum)
    for (long i = 0; i < 1000; i++)
        sum += cell(i);
    return sum;
}

int main(void)
{
    omp_set_dynamic(0);
    for (int i = 0; i < 3; i++)
        printf("%ld\n", sweep());
    return 0;
}
