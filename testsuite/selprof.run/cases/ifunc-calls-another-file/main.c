/* An ifunc resolver, which runs before libc has set up the thread, calls a selected function. */
#include <stdio.h>

int prefers_sum(void);

static int add(int one, int other)
{
    return one + other;
}

static int subtract(int one, int other)
{
    return one - other;
}

static int (*resolve(void))(int, int)
{
    return prefers_sum() ? add : subtract;
}

static int combine(int one, int other) __attribute__((ifunc("resolve")));

int main(void)
{
    printf("%d\n", combine(3, prefers_sum()));
    return 0;
}
