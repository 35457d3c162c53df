/* Traced calls on a thread, on a fiber and in a child, which is killed. The argument is a number
 * of ticks, enough of which overwrite the oldest events. */
#include "testsuite/programs/fiber.h"
#include "testsuite/programs/fixture.h"

#include <pthread.h>

static struct fiber fiber;
static ucontext_t scheduler;

static void step(long milliseconds)
{
    nap(milliseconds);
}

static void request(void)
{
    step(1);
    step(2);
}

static void tick(void)
{
    __asm__ volatile("");
}

static void yield(void)
{
    swapcontext(&fiber.context, &scheduler);
}

static void generator(void)
{
    for (;;) {
        step(1);
        yield();
    }
}

static void *worker(void *unused)
{
    request();
    return unused;
}

static void die(void)
{
    request();
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    request();
    if (argc > 1) {
        for (int count = atoi(argv[1]); count; count--)
            tick();
        request();
        return 0;
    }
    make_fiber(&fiber, generator, &scheduler);
    for (int turn = 0; turn < 3; turn++)
        swapcontext(&scheduler, &fiber.context);
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL);
    if (!fork())
        die();
    wait(NULL);
    return 0;
}
