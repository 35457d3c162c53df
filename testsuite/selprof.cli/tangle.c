/* A run with all that makes times hard to add up: recursion, direct and mutual, functions hot
 * enough to be sampled, one that is only counted, and a second thread. */
#include <pthread.h>
#include <stddef.h>

#define APART static __attribute__((noinline))

static _Thread_local volatile unsigned sink;

APART void tally(void)
{
    sink++;
}

APART void spin(unsigned turns)
{
    while (turns--)
        sink++;
}

APART void odd(unsigned left);

APART void even(unsigned left)
{
    spin(20);
    if (left)
        odd(left - 1);
}

APART void odd(unsigned left)
{
    tally();
    if (left)
        even(left - 1);
}

APART void descend(unsigned depth)
{
    spin(20000);
    if (depth)
        descend(depth - 1);
}

static void *work(void *unused)
{
    for (unsigned round = 0; round < 200000; round++)
        even(round % 8);
    return unused;
}

int main(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL))
        return 1;
    descend(30);
    work(NULL);
    return pthread_join(thread, NULL);
}
