/* On x86 the result of an inlined call lies in an x87 register at its end probe. */
#include <stdio.h>

static long double mix(long double sum, long double part)
{
    return sum * 0.999 + part;
}

int main(void)
{
    long double sum = 0;
    for (int i = 1; i <= 1000; i++)
        sum = mix(sum, i);
    printf("%La\n", sum);
    return 0;
}
