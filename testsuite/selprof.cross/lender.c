/* A thread starts the sampler, and then its stack and storage are unmapped. */
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

#include "testsuite/programs/fixture.h"

static volatile long steps;

static __attribute__((noinline)) void step(long ms)
{
    steps++;
    if (ms)
        nap(ms);
}

static void *work(void *unused)
{
    errno = EDOM;
    for (int i = 0; i < 2 * HOT_CALLS; i++) {
        step(0);
        MUST(*(volatile int *)&errno == EDOM);
    }
    return unused;
}

int main(void)
{
    enum { STACK_SIZE = 1 << 20 };
    void *stack =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, STACK_SIZE);
    MUST(!pthread_create(&thread, &attributes, work, NULL) && !pthread_join(thread, NULL));
    MUST(!munmap(stack, STACK_SIZE));
    work(NULL);
    step(150);
    return 0;
}
