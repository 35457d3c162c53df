/* A program to watch. For each line of input it makes some calls, and then prints how many signals
 * it has had. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
    (void)number;
    signals++;
}

static void tally(void)
{
}

static void handle(unsigned sleep_ms)
{
    if (sleep_ms)
        usleep(sleep_ms * 1000);
    tally();
}

static void early(unsigned sleep_ms)
{
    handle(sleep_ms);
}

static void late(unsigned sleep_ms)
{
    handle(sleep_ms);
}

static void größe(unsigned sleep_ms);

static int await_order(char *caller, unsigned *calls, unsigned *sleep_ms)
{
    printf("%d\n", (int)signals);
    fflush(stdout);
    return scanf("%15s %u %u", caller, calls, sleep_ms) == 3;
}

int main(void)
{
    for (int number = 1; number < SIGRTMIN; number++)
        if (number != SIGSEGV && number != SIGBUS)
            signal(number, count_signal);
    char caller[16];
    for (unsigned calls, sleep_ms; await_order(caller, &calls, &sleep_ms);)
        while (calls--)
            (!strcmp(caller, "early") ? early : !strcmp(caller, "late") ? late : größe)(sleep_ms);
    return 0;
}

/* This file name would clear the screen, if it reached a terminal as it is. */
#line 1 "=<&|`\033[2J%s>.c"
static void größe(unsigned sleep_ms)
{
    handle(sleep_ms);
}
