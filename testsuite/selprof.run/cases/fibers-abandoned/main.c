/* Far more fibers than the profile has room for switch away from within a call, for good. One
   that is resumed all along keeps its callers, and so does the scheduler. */
#include <stdio.h>

#include "testsuite/programs/fiber.h"

enum { FIBERS = 40000 };

static ucontext_t scheduler;
static struct fiber brief, lasting;
static volatile int notes;

static void note(void)
{
    notes++;
}

static void finish(struct fiber *self)
{
    swapcontext(&self->context, &scheduler);
}

static void task(void)
{
    note();
    finish(&brief);
}

static void serve(void)
{
    for (;;) {
        note();
        finish(&lasting);
    }
}

static void spawn(void)
{
    make_fiber(&lasting, serve, NULL);
    for (int i = 0; i < FIBERS; i++) {
        make_fiber(&brief, task, NULL);
        swapcontext(&scheduler, &brief.context);
        swapcontext(&scheduler, &lasting.context);
        note();
    }
}

int main(void)
{
    spawn();
    printf("%d\n", notes);
    return 0;
}
