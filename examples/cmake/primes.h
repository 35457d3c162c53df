#ifndef PRIMES_H
#define PRIMES_H

#include <stdbool.h>

bool is_prime(unsigned number);
unsigned digit_sum(unsigned number);

#endif
