/* Named threads that call a function of each kind. The argument is a number of further threads,
 * enough of which make the runtime reuse its records. */
#define _GNU_SOURCE
#include "testsuite/programs/fixture.h"

#include <pthread.h>

static volatile long sink;

static long brief(long value)
{
    return value * 3;
}

__attribute__((noinline)) static void counted(void)
{
    sink++;
}

__attribute__((noinline)) static void sampled(long value)
{
    sink += brief(value);
}

static void odd(int depth);

static void even(int depth)
{
    if (depth)
        odd(depth - 1);
    else
        nap(2);
}

static void odd(int depth)
{
    even(depth - 1);
}

static void timed(long milliseconds)
{
    nap(milliseconds);
    counted();
}

void never_called(void)
{
    sink--;
}

static void *worker(void *name)
{
    pthread_setname_np(pthread_self(), name);
    for (long call = 0; call < 20L * HOT_CALLS; call++)
        sampled(call);
    for (long milliseconds = 0; milliseconds < 5; milliseconds++)
        timed(milliseconds);
    even(10);
    return NULL;
}

static void *visitor(void *unused)
{
    timed(0);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t left, right;
    pthread_create(&left, NULL, worker, "left");
    pthread_create(&right, NULL, worker, "right");
    pthread_join(left, NULL);
    pthread_join(right, NULL);
    for (int count = argc > 1 ? atoi(argv[1]) : 0; count; count--) {
        pthread_create(&left, NULL, visitor, NULL);
        pthread_join(left, NULL);
    }
    return 0;
}
