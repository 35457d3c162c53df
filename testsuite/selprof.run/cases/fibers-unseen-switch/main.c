/* Fibers switch by libc's own function, past the runtime's wrapper, and pass between threads that
   run at once. Only their stacks' addresses tell them apart. */
#include <pthread.h>
#include <stdio.h>

#include "testsuite/programs/unseen_switch.h"

enum { FIBERS = 6, THREADS = 3, TURNS = 4000, STEPS = 20 };

static struct worker {
    struct fiber fiber;
    ucontext_t host;
    pthread_mutex_t lock;
    volatile long steps;
} fibers[FIBERS];

static void step(struct worker *self)
{
    self->steps++;
}

static void yield(struct worker *self)
{
    step(self);
    switch_stacks(&self->fiber.context, &self->host);
    step(self);
}

static void step_deep(struct worker *self, int depth)
{
    if (depth)
        step_deep(self, depth - 1);
    else
        yield(self);
    step(self);
}

static void work(struct worker *self)
{
    for (;;) {
        for (int i = 0; i < STEPS; i++)
            step(self);
        step_deep(self, 2);
    }
}

static __thread struct worker *resumed;

static void begin(void)
{
    work(resumed);
}

static void resume(struct worker *fiber)
{
    pthread_mutex_lock(&fiber->lock);
    resumed = fiber;
    switch_stacks(&fiber->host, &fiber->fiber.context);
    pthread_mutex_unlock(&fiber->lock);
}

static void *schedule(void *unused)
{
    (void)unused;
    for (int turn = 0; turn < TURNS * FIBERS; turn++)
        resume(&fibers[turn % FIBERS]);
    return NULL;
}

int main(void)
{
    for (struct worker *fiber = fibers; fiber < fibers + FIBERS; fiber++) {
        make_fiber(&fiber->fiber, begin, NULL);
        pthread_mutex_init(&fiber->lock, NULL);
    }
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, schedule, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", fibers[0].steps);
    return 0;
}
