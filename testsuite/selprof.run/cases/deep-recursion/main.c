/* 100,000 selected calls are open at once. Callers stay right at the bottom
   and on the way back up. The thread is only there to get a large stack. */
#include <pthread.h>
#include <stdio.h>

static volatile long sink;

static void bottom(void)
{
    sink = 1;
}
static void on_way_up(long depth)
{
    sink = sink + depth;
}
static void afterwards(void)
{
    printf("%ld\n", sink);
}

static void descend(long depth)
{
    if (depth == 100000)
        bottom();
    else
        descend(depth + 1);
    if (depth % 1000 == 0)
        on_way_up(depth);
}

static void *run(void *unused)
{
    descend(1);
    afterwards();
    return unused;
}

int main(void)
{
    pthread_attr_t attr;
    pthread_t thread;
    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 64 << 20);
    if (pthread_create(&thread, &attr, run, NULL) != 0)
        return 1;
    return pthread_join(thread, NULL);
}
