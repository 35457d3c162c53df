/* A fiber is suspended inside a selected call on one thread and resumed on
   another after the first has ended. Its callers go with it. */
#include <pthread.h>
#include <stdio.h>
#include <ucontext.h>

static ucontext_t host, fiber;
static char stack[256 * 1024];
static int steps, turns;

static void advance(void)
{
    steps++;
}
static void end_turn(void)
{
    turns++;
}
static void suspend(void)
{
    swapcontext(&fiber, &host);
}

static void task(void)
{
    for (int i = 0; i < 3; i++) {
        advance();
        suspend();
    }
    advance();
}

static void *worker(void *unused)
{
    swapcontext(&host, &fiber);
    end_turn();
    return unused;
}

int main(void)
{
    getcontext(&fiber);
    fiber.uc_stack.ss_sp = stack;
    fiber.uc_stack.ss_size = sizeof stack;
    fiber.uc_link = &host;
    makecontext(&fiber, task, 0);
    while (turns < 4) {
        pthread_t thread;
        pthread_create(&thread, NULL, worker, NULL);
        pthread_join(thread, NULL);
    }
    printf("%d %d\n", steps, turns);
    return 0;
}
