/* The process ends by _exit, so no exit handler runs.
   Counts, callers and the time of finished calls survive. */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static void work(int n)
{
    nap(5);
    printf("%d\n", n);
}

static void quit(void)
{
    fflush(stdout);
    _exit(5);
}

static void run(void)
{
    for (int i = 0; i < 4; i++)
        work(i);
    quit();
}

int main(void)
{
    run();
    return 0;
}
