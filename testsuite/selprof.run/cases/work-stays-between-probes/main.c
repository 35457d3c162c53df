/* The callee touches no memory, so the optimiser is free to move it past a probe.
   Its time must still belong to the selected functions that call it. */
#include <stdio.h>

__attribute__((noinline)) static unsigned long churn(unsigned long x)
{
    for (int i = 0; i < 30000000; i++)
        x = (x ^ x >> 7) * 0x9e3779b97f4a7c15;
    return x;
}

__attribute__((noinline)) static unsigned long returns_it(unsigned long x)
{
    return churn(x);
}
static inline unsigned long inlined(unsigned long x)
{
    return churn(x) + 1;
}

int main(int argc, char **argv)
{
    (void)argv;
    unsigned long first = returns_it(argc);
    unsigned long second = inlined(first);
    if (argc == 1)
        printf("%lu\n", second);
    return 0;
}
