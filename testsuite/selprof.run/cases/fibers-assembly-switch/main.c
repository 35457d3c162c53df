/* Fibers with a switch of their own, which the runtime cannot see, pass between threads that
   run at once. Callers may blur; counts may not. */
#include <pthread.h>
#include <stdio.h>

enum { FIBERS = 6, THREADS = 3, TURNS = 4000, STEPS = 20, STACK_WORDS = 8192 };

void switch_stacks(void **save, void *load, void *argument);
__asm__(".pushsection .text\n"
        ".globl switch_stacks\n"
        "switch_stacks:\n"
        ".irp register, rbx, rbp, r12, r13, r14, r15\n push %\\register\n .endr\n"
        "mov %rsp, (%rdi)\n mov %rsi, %rsp\n mov %rdx, %rdi\n"
        ".irp register, r15, r14, r13, r12, rbp, rbx\n pop %\\register\n .endr\n"
        "ret\n"
        ".popsection");

static struct fiber {
    _Alignas(16) void *stack[STACK_WORDS];
    void *suspended, *host;
    pthread_mutex_t lock;
    volatile long steps;
} fibers[FIBERS];

static void step(struct fiber *self)
{
    self->steps++;
}

static void yield(struct fiber *self)
{
    step(self);
    switch_stacks(&self->suspended, self->host, NULL);
    step(self);
}

static void step_deep(struct fiber *self, int depth)
{
    if (depth)
        step_deep(self, depth - 1);
    else
        yield(self);
    step(self);
}

static void work(struct fiber *self)
{
    for (;;) {
        for (int i = 0; i < STEPS; i++)
            step(self);
        step_deep(self, 2);
    }
}

static void resume(struct fiber *fiber)
{
    pthread_mutex_lock(&fiber->lock);
    switch_stacks(&fiber->host, fiber->suspended, fiber);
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
    for (struct fiber *fiber = fibers; fiber < fibers + FIBERS; fiber++) {
        fiber->stack[STACK_WORDS - 2] = (void *)work;
        fiber->suspended = &fiber->stack[STACK_WORDS - 8];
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
