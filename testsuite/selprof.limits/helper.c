/* helper N: a short process whose profile has records of every kind. N decides its values, and how
 * it ends. */
#define _GNU_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FUNCTION __attribute__((noinline)) static void

static volatile long sink;
static jmp_buf escape;

FUNCTION counted(void)
{
    sink++;
}

FUNCTION hot(void)
{
    for (int i = 0; i < 20; i++)
        sink++;
}

FUNCTION by_number(long number)
{
    sink += number;
}

FUNCTION by_name(const char *name)
{
    sink += name != NULL;
}

FUNCTION measured(void)
{
    usleep(300);
}

FUNCTION recurse(int depth, void (*then)(int), int argument)
{
    if (depth)
        recurse(depth - 1, then, argument);
    else
        then(argument);
    sink++;
}

FUNCTION jump(int value)
{
    longjmp(escape, value);
}

FUNCTION end(int way)
{
    usleep(200);
    if (way == 1)
        _exit(0);
    if (way == 2)
        raise(SIGKILL);
    exit(0);
}

static void *work(void *name)
{
    pthread_setname_np(pthread_self(), name);
    for (int i = 0; i < 50000; i++)
        hot();
    counted();
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 1;
    static int number;
    number = atoi(argv[1]);
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, "worker") || pthread_join(thread, NULL))
        return 1;
    by_number(number % 5);
    by_name(number % 4 ? argv[1] : NULL);
    measured();
    if (number % 2 && !setjmp(escape))
        recurse(3, jump, 1);
    recurse(number % 4, end, number % 3);
}
