/* The process aborts inside selected calls.
   Counts, callers and the time of finished calls survive. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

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

static void crash(void)
{
    fflush(stdout);
    abort();
}

static void run(void)
{
    for (int i = 0; i < 4; i++)
        work(i);
    crash();
}

int main(void)
{
    run();
    return 0;
}
