/* A noreturn function calls exit() three calls deep. The open calls are
   counted and timed up to the exit, and the atexit handler runs below them. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static void farewell(void)
{
    puts("farewell");
}

_Noreturn static void die(int status)
{
    nap(20);
    exit(status);
}

static void parse(int line)
{
    if (line == 4)
        die(3);
    printf("line %d\n", line);
}

static void load(void)
{
    nap(20);
    for (int line = 0; line < 10; line++)
        parse(line);
}

int main(void)
{
    atexit(farewell);
    nap(200);
    load();
    return 0;
}
