/* longjmp goes from the bottom of a recursion to its middle, and __builtin_longjmp out of one. */
#include <setjmp.h>

#include "testsuite/programs/fixture.h"

enum { ROUNDS = 20000 };

static jmp_buf middle;
static void *builtin_target[5];
static volatile int noise;

static void landed(void)
{
    noise++;
}

static void descend(int depth)
{
    if (depth == 0)
        longjmp(middle, 1);
    if (depth == 5) {
        if (setjmp(middle)) {
            landed();
            return;
        }
    }
    descend(depth - 1);
    noise++;
}

__attribute__((noinline)) static void spring(int depth)
{
    if (depth == 0)
        __builtin_longjmp(builtin_target, 1);
    if (depth > 0)
        spring(depth - 1);
    noise++;
}

static void after_hop(void)
{
    noise++;
}

static void hop(void)
{
    if (__builtin_setjmp(builtin_target) == 0)
        spring(2);
    nap(150);
    after_hop();
}

int main(void)
{
    for (int i = 0; i < ROUNDS; i++)
        descend(9);
    hop();
    printf("%d\n", noise);
    return 0;
}
