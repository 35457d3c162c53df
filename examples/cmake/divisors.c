#include "primes.h"

static bool divides(unsigned divisor, unsigned number)
{
    return number % divisor == 0;
}

bool is_prime(unsigned number)
{
    for (unsigned divisor = 2; divisor <= number / divisor; divisor++)
        if (divides(divisor, number))
            return false;
    return number > 1;
}
