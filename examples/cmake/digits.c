#include "primes.h"

unsigned digit_sum(unsigned number)
{
    unsigned sum = 0;
    for (; number; number /= 10)
        sum += number % 10;
    return sum;
}
