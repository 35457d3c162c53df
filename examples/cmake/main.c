/* Sums the digits of the 1,229 primes below 10,000, with a static and a shared library. */
#include "primes.h"

#include <stdio.h>

int main(void)
{
    unsigned sum = 0;
    for (unsigned number = 0; number < 10000; number++)
        if (is_prime(number))
            sum += digit_sum(number);
    printf("%u\n", sum);
    return 0;
}
