/* Whichever thread runs a task or a region, its caller is its function. The expectations name
 * lines. */
#include <omp.h>
#include <stdio.h>

int total;

void add(int amount)
{
    __atomic_add_fetch(&total, amount, __ATOMIC_RELAXED);
}

int fib(int n)
{
    int left, right;
    if (n < 2)
        return n;
#pragma omp task shared(left)
    left = fib(n - 1);
#pragma omp task shared(right)
    right = fib(n - 2);
#pragma omp taskwait
    return left + right;
}

void spawn(void)
{
#pragma omp parallel num_threads(3)
#pragma omp single
    {
        add(fib(10));
#pragma omp taskloop num_tasks(4)
        for (int i = 0; i < 8; i++)
            add(i);
    }
}

void nest(void)
{
#pragma omp parallel num_threads(2)
    {
#pragma omp parallel for schedule(dynamic) num_threads(2)
        for (int i = 0; i < 6; i++)
            add(i);
    }
}

int main(void)
{
    omp_set_max_active_levels(2);
    spawn();
    nest();
    printf("%d\n", total);
}
