/* A hot function that sometimes waits, in a program that sometimes waits elsewhere. It prints the
 * checks on their times, from its own clock. */
#include <sys/resource.h>

#include "testsuite/programs/fixture.h"

static volatile long sum;
static double waited_inside, spent_hot;

static inline __attribute__((always_inline)) double timed_nap(int ms)
{
    double start = now_ms();
    nap(ms);
    return now_ms() - start;
}

#ifndef INLINING
#define INLINING noinline
#endif
#pragma GCC diagnostic ignored "-Wattributes"

static inline __attribute__((INLINING)) void lookup(int wait_ms)
{
    sum++;
    if (wait_ms)
        waited_inside += timed_nap(wait_ms);
}

/* One place calls it, so that all of its calls have one path. */
__attribute__((noinline)) static double serve(int before_ms, int inside_ms, int after_ms)
{
    double start = now_ms();
    double waited_outside = 0;
    for (int i = 0; i <= HOT_CALLS; i++) {
        if (i == HOT_CALLS) {
            spent_hot += now_ms() - start;
            waited_outside += timed_nap(before_ms);
        }
        lookup(i == HOT_CALLS ? inside_ms : 0);
    }
    return waited_outside + timed_nap(after_ms);
}

int main(void)
{
    double outside = serve(0, 400, 300) + serve(300, 200, 0);
    struct rusage usage;
    MUST(getrusage(RUSAGE_SELF, &usage) == 0);
    /* Twice the samples that the hot stretches can have had, and a few for each rest. */
    MUST(usage.ru_nvcsw < 10 * spent_hot + 400);
    /* The entry of an inlined call shows only at the next look, a quarter of the rest later. */
    double slack = spent_hot + 90;
    printf("total lookup %f %f\n", waited_inside - slack, waited_inside + slack);
    printf("self serve %f %f\n", outside - slack, outside + slack);
    return 0;
}
