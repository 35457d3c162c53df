/* Two functions recurse a million deep, and sleep at the bottom. */
#include <pthread.h>

#include "testsuite/programs/fixture.h"

static volatile int returns;

static void pong(int depth);

static void bottom(void)
{
    nap(50);
}

static void ping(int depth)
{
    pong(depth - 1);
    returns++;
}

static void pong(int depth)
{
    if (depth > 1)
        ping(depth - 1);
    else
        bottom();
    returns++;
}

static void *dive(void *unused)
{
    (void)unused;
    ping(1000000);
    return NULL;
}

int main(void)
{
    pthread_t thread;
    pthread_attr_t large_stack;
    pthread_attr_init(&large_stack);
    pthread_attr_setstacksize(&large_stack, 256 << 20);
    MUST(pthread_create(&thread, &large_stack, dive, NULL) == 0);
    return pthread_join(thread, NULL);
}
