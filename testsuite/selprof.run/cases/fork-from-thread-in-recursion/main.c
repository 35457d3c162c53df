/* A thread forks from the bottom of a hot recursion while another makes hot calls. Each child
   forks a grandchild there, and both return through the calls that they inherited. */
#include <pthread.h>

#include "testsuite/programs/fixture.h"

enum { FORKS = 10, DEPTH = 9 };

static __thread volatile long steps;
static int generation;

static void step(void)
{
    steps++;
}

static void *spin(void *unused)
{
    (void)unused;
    for (int i = 0; i < HOT_CALLS; i++)
        step();
    return NULL;
}

static void in_grandchild(void)
{
    step();
}

static void in_child(void)
{
    pid_t child = fork();
    if (child == 0)
        in_grandchild();
    else
        await_success(child);
}

static void descend(int depth, int forks)
{
    if (depth) {
        descend(depth - 1, forks);
    } else if (forks) {
        pid_t child = fork();
        generation += child == 0;
        if (child == 0)
            in_child();
        else
            await_success(child);
    }
    step();
}

static void *work(void *unused)
{
    (void)unused;
    for (int i = 0; i < FORKS && !generation; i++) {
        for (int j = 0; j < 2000; j++)
            descend(DEPTH, 0);
        descend(DEPTH, 1);
    }
    if (generation)
        descend(DEPTH, 0);
    return NULL;
}

int main(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    spin(NULL);
    return pthread_join(worker, NULL);
}
