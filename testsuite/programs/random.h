/* A seeded generator that gives the same numbers on every machine. */
#ifndef SELPROF_TESTSUITE_PROGRAMS_RANDOM_H
#define SELPROF_TESTSUITE_PROGRAMS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

/* `limit` is at least 1 and fits in 32 bits. */
static inline size_t random_below(struct random *random, size_t limit)
{
    random->state = random->state * UINT64_C(6364136223846793005) + 1;
    return (size_t)((random->state >> 32) * limit >> 32);
}

#endif
