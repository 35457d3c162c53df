/* 1,000 timer signals interrupt a loop of tiny selected calls, mostly in the
   middle of a probe. The handler calls the same function as the loop does.
   No call is lost or given to the wrong caller. */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

enum { TICKS = 1000, STEPS = 300000 };

static volatile sig_atomic_t ticks, noise;

static void arm_timer(void)
{
    struct itimerval once = {.it_value = {.tv_usec = 40}};
    setitimer(ITIMER_REAL, &once, NULL);
}

static unsigned mix(unsigned h)
{
    return h * 1664525 + 1013904223;
}
static unsigned step(unsigned h)
{
    return mix(h) ^ 5;
}

static void on_tick(int number)
{
    noise = mix(number) & 127;
    ticks = ticks + 1;
    if (ticks < TICKS)
        arm_timer();
}

static unsigned run(void)
{
    unsigned h = 1;
    arm_timer();
    for (int i = 0; i < STEPS; i++)
        h = step(h);
    while (ticks < TICKS)
        continue;
    return h;
}

int main(void)
{
    struct sigaction action = {.sa_handler = on_tick};
    sigaction(SIGALRM, &action, NULL);
    unsigned h = run();
    printf("%u %d\n", h, ticks);
    return 0;
}
