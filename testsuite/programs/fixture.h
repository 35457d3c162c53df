/* What the run tests' programs share. None of it is ever selected. */
#ifndef SELPROF_TESTSUITE_PROGRAMS_FIXTURE_H
#define SELPROF_TESTSUITE_PROGRAMS_FIXTURE_H

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Enough calls for a short function to be handed to the sampler. */
enum { HOT_CALLS = 1000000 };

#define MUST(condition)    \
    ((condition) ? (void)0 \
                 : (dprintf(2, "%s:%d: not %s\n", __FILE__, __LINE__, #condition), _exit(99)))

/* Add a line to `expect`, for a figure that differs from run to run. */
#define OBSERVE(...)                             \
    do {                                         \
        FILE *observed = fopen("observed", "a"); \
        MUST(observed);                          \
        fprintf(observed, __VA_ARGS__);          \
        fputc('\n', observed);                   \
        fclose(observed);                        \
    } while (0)

static inline void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static inline double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static inline void on_alarm(void (*handler)(int))
{
    struct sigaction action = {0};
    action.sa_handler = handler;
    sigaction(SIGALRM, &action, NULL);
}

/* One SIGALRM, so soon that it mostly lands in a probe. Now and then it comes late, since on a slow
 * machine the program might otherwise make no progress between two. */
static inline void alarm_soon(void)
{
    static int turn;
    turn++;
    struct itimerval once = {{0, 0}, {0, turn % 101 ? 10 + turn % 31 : 2000}};
    setitimer(ITIMER_REAL, &once, NULL);
}

static inline void await_success(pid_t child)
{
    int status = -1;
    MUST(child > 0 && waitpid(child, &status, 0) == child);
    MUST(status == 0);
}

#endif
