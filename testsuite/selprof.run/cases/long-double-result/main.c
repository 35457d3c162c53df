/* On x86 the result of an inlined call lies in an x87 register at its end probe. */
#include <stdio.h>
#include <stdlib.h>

static __attribute__((noinline)) int is_wrong(int turn)
{
    return turn < 0;
}

static long double mix(long double sum, long double part)
{
    return sum * 0.999 + part;
}

int main(void)
{
    long double sum = 0;
    for (int i = 1; i <= 1000; i++) {
        if (is_wrong(i))
            abort();
        sum = mix(sum, i);
    }
    printf("%La\n", sum);
    return 0;
}
