/* Even "*" leaves naked and no_instrument_function functions alone, also when
   the latter are inlined into a selected function. */
#include <stdio.h>

#ifdef __x86_64__
__attribute__((naked)) static int raw_add(int a __attribute__((unused)),
                                          int b __attribute__((unused)))
{
    __asm__("leal (%rdi,%rsi), %eax\n\tret");
}
#else
#define raw_add(a, b) ((a) + (b))
#endif

static int leaf(int n)
{
    return n * 3;
}

__attribute__((no_instrument_function)) static int opted_out(int n)
{
    return leaf(n) + 1;
}

static int outer(int n)
{
    return raw_add(opted_out(n), n);
}

int main(void)
{
    for (int i = 0; i < 5; i++)
        printf("%d\n", outer(i));
    return 0;
}
