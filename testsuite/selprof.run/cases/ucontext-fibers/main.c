/* Two fibers switch away in the middle of selected calls, and one is never
   finished. Each fiber, and the scheduler, has its own stack of callers. */
#include <stdio.h>
#include <ucontext.h>

static ucontext_t scheduler, fibers[2];
static char stacks[2][128 * 1024];
static int item;

static void yield(int self)
{
    swapcontext(&fibers[self], &scheduler);
}
static void make_item(void)
{
    item++;
}
static void use_item(void)
{
    printf("%d\n", item);
}
static void between_turns(void)
{
    putchar('.');
}

static void producer(void)
{
    for (int i = 0; i < 5; i++) {
        make_item();
        yield(0);
    }
}

static void consumer(void)
{
    while (item < 100) {
        yield(1);
        use_item();
    }
}

static void create(int id, void (*entry)(void))
{
    getcontext(&fibers[id]);
    fibers[id].uc_stack.ss_sp = stacks[id];
    fibers[id].uc_stack.ss_size = sizeof stacks[id];
    fibers[id].uc_link = &scheduler;
    makecontext(&fibers[id], entry, 0);
}

static void resume(int id)
{
    swapcontext(&scheduler, &fibers[id]);
}

static void schedule(void)
{
    for (int turn = 0; turn < 12; turn++) {
        resume(turn % 2);
        between_turns();
    }
}

int main(void)
{
    create(0, producer);
    create(1, consumer);
    schedule();
    putchar('\n');
    return 0;
}
