/* A timer's handler switches between fibers that are making hot recursive calls, mostly from
   within a probe. */
#include "testsuite/programs/fiber.h"
#include "testsuite/programs/fixture.h"

enum { FIBERS = 4, ROUNDS = 10000, DEPTH = 24 };

static ucontext_t scheduler;
static struct fiber fibers[FIBERS];
static volatile long steps[FIBERS], is_done[FIBERS];
static volatile int running;
static sigset_t alarms;

static void step(int self)
{
    steps[self]++;
}

static void descend(int self, int depth)
{
    if (depth)
        descend(self, depth - 1);
    step(self);
}

static void task(int self)
{
    sigprocmask(SIG_UNBLOCK, &alarms, NULL);
    for (int i = 0; i < ROUNDS; i++)
        descend(self, DEPTH);
    sigprocmask(SIG_BLOCK, &alarms, NULL);
}

static void start(void)
{
    int self = running;
    task(self);
    is_done[self] = 1;
}

static void preempt(int number)
{
    (void)number;
    swapcontext(&fibers[running].context, &scheduler);
}

int main(void)
{
    sigaddset(&alarms, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarms, NULL);
    on_alarm(preempt);
    for (int i = 0; i < FIBERS; i++)
        make_fiber(&fibers[i], start, &scheduler);
    for (int done = 0; done < FIBERS; running = (running + 1) % FIBERS) {
        if (is_done[running])
            continue;
        alarm_soon();
        swapcontext(&scheduler, &fibers[running].context);
        done += is_done[running];
    }
    return 0;
}
