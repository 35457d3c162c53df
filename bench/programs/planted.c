/* A program of over 2,000 functions for bench/verdicts.sh. With -DWORK=115, `checksum` does 15%
 * more work, and nothing else changes. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef WORK
#define WORK 100
#endif

enum { REQUESTS = 200, WORDS = 256 };

static uint64_t words[WORDS];

static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 29;
}

#define STAGE(name, rounds)                                        \
    __attribute__((noinline)) static uint64_t name(uint64_t state) \
    {                                                              \
        for (unsigned index = 0; index < (rounds); index++)        \
            state = mix(state, words[index % WORDS]);              \
        return state;                                              \
    }
#define FOUR(each, name) each(name##0) each(name##1) each(name##2) each(name##3)
#define SIXTEEN(each, name) \
    FOUR(each, name##0) FOUR(each, name##1) FOUR(each, name##2) FOUR(each, name##3)
#define DEFINE(name) STAGE(name, 500)
#define CALL(name) state = name(state);

STAGE(checksum, 80 * WORK)
SIXTEEN(DEFINE, decode)
SIXTEEN(DEFINE, encode)

/* As in any large program, most functions run once, for a few steps of the clock. */
#define SIXTY_FOUR(each, name) \
    SIXTEEN(each, name##0) SIXTEEN(each, name##1) SIXTEEN(each, name##2) SIXTEEN(each, name##3)
#define MANY(each, name)      \
    SIXTY_FOUR(each, name##0) \
    SIXTY_FOUR(each, name##1) SIXTY_FOUR(each, name##2) SIXTY_FOUR(each, name##3)
#define TWO_THOUSAND(each) \
    MANY(each, start0)     \
    MANY(each, start1)     \
    MANY(each, start2)     \
    MANY(each, start3) MANY(each, start4) MANY(each, start5) MANY(each, start6) MANY(each, start7)
#define DEFINE_SMALL(name) STAGE(name, 1U << __COUNTER__ % 12)
#define ADDRESS(name) name,

TWO_THOUSAND(DEFINE_SMALL)
static uint64_t (*const starters[])(uint64_t) = {TWO_THOUSAND(ADDRESS)};

/* So hot and short that it gets sampled. */
__attribute__((noinline)) static int compare(const void *left, const void *right)
{
    uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

static void sort(uint64_t state)
{
    for (unsigned index = 0; index < WORDS; index++)
        words[index] = state = mix(state, index);
    qsort(words, WORDS, sizeof *words, compare);
}

static uint64_t serve(uint64_t state)
{
    SIXTEEN(CALL, decode)
    sort(state);
    state = checksum(state);
    SIXTEEN(CALL, encode)
    return state;
}

int main(void)
{
    uint64_t state = 1;
    for (size_t index = 0; index < sizeof starters / sizeof *starters; index++)
        state = starters[index](state);
    for (unsigned request = 0; request < REQUESTS; request++)
        state = serve(state);
    printf("%llx\n", (unsigned long long)state);
    return 0;
}
