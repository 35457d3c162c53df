/* As in QEMU, fibers start by swapcontext and from then on switch by _longjmp. Their calls are
   hot, so the sampler runs. */
#undef _FORTIFY_SOURCE
#include <setjmp.h>

#include "testsuite/programs/fiber.h"
#include "testsuite/programs/fixture.h"

enum { TURNS = 200000 };

static struct fiber fibers[2];
static jmp_buf scheduler, suspended[2];
static volatile long sum;

static void tick(long amount)
{
    sum += amount;
}

static void yield(int self)
{
    if (!_setjmp(suspended[self]))
        _longjmp(scheduler, 1);
}

static void count_up(void)
{
    for (;;) {
        yield(0);
        tick(3);
    }
}

static void count_down(void)
{
    for (;;) {
        yield(1);
        tick(-1);
    }
}

static void start(int id, void (*entry)(void))
{
    ucontext_t unused;
    make_fiber(&fibers[id], entry, NULL);
    if (!_setjmp(scheduler))
        swapcontext(&unused, &fibers[id].context);
}

static void resume(int id)
{
    if (!_setjmp(scheduler))
        _longjmp(suspended[id], 1);
}

static void schedule(void)
{
    for (int turn = 0; turn < TURNS; turn++) {
        resume(turn % 2);
        tick(0);
    }
}

int main(void)
{
    start(0, count_up);
    start(1, count_down);
    schedule();
    printf("%ld\n", sum);
    return 0;
}
