/* names WAY COUNT: that many threads each call red(), and as many blue(), under that name.
 *
 *     apart, together    they begin in functions of their own, or in one
 *     numbered           they begin in one, and all are named red and a number
 *     children           each pair is in a forked child, in either order */
#define _GNU_SOURCE
#include <pthread.h>
#include <string.h>

#include "testsuite/programs/fixture.h"

static volatile int steps;

__attribute__((noinline)) static void red(void)
{
    steps++;
}

__attribute__((noinline)) static void blue(void)
{
    steps--;
}

static void *work(void *name)
{
    MUST(pthread_setname_np(pthread_self(), name) == 0);
    (strcmp(name, "blue") ? red : blue)();
    return NULL;
}

static void *begin_red(void *name)
{
    return work(name);
}

static void *begin_blue(void *name)
{
    return work(name);
}

static void run(void *(*begin)(void *), char *name)
{
    pthread_t thread;
    MUST(pthread_create(&thread, NULL, begin, name) == 0 && pthread_join(thread, NULL) == 0);
}

static void run_pair(const char *way, int number)
{
    char name[16] = "red";
    if (!strcmp(way, "numbered"))
        snprintf(name, sizeof name, "red-%d", number);
    int is_apart = !strcmp(way, "apart") || !strcmp(way, "children");
    if (number % 3)
        run(is_apart ? begin_blue : work, strcmp(name, "red") ? name : "blue");
    run(is_apart ? begin_red : work, name);
    if (!(number % 3))
        run(is_apart ? begin_blue : work, strcmp(name, "red") ? name : "blue");
}

int main(int argc, char **argv)
{
    MUST(argc == 3);
    for (int number = 0; number < atoi(argv[2]); number++) {
        pid_t child = strcmp(argv[1], "children") ? -1 : fork();
        if (child <= 0)
            run_pair(argv[1], number);
        if (!child)
            exit(0);
        if (child > 0)
            await_success(child);
    }
    return 0;
}
