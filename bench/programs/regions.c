/* Many short parallel regions, in which the first of two threads has three times the work. */
#include <omp.h>

enum { RUNS = 5000, STEPS = 2500 };

__attribute__((noinline)) void sweep(void)
{
#pragma omp parallel num_threads(2)
    {
        unsigned long value = 1;
        for (int step = omp_get_thread_num() ? STEPS : 3 * STEPS; step; step--) {
            value = value * value + 1;
            __asm__ volatile("" : "+r"(value));
        }
    }
}

int main(void)
{
    for (int run = 0; run < RUNS; run++)
        sweep();
}
