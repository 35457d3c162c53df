/* A timer's handler forks, mostly within a probe that is making a new call path. The child
   returns into that probe and goes on. */
#include "testsuite/programs/fixture.h"

enum { FORKS = 150 };

static volatile sig_atomic_t forks, is_child, noise;

static void in_child(void)
{
    noise++;
}

static void handle(int number)
{
    (void)number;
    pid_t child = fork();
    is_child = child == 0;
    if (is_child)
        return;
    await_success(child);
    if (++forks < FORKS)
        alarm_soon();
}

static void (*const ways[8])(unsigned);

#define WAY(name)                       \
    static void name(unsigned route)    \
    {                                   \
        if (route)                      \
            ways[route % 8](route / 8); \
        noise++;                        \
    }
WAY(wander_a)
WAY(wander_b)
WAY(wander_c)
WAY(wander_d)
WAY(wander_e)
WAY(wander_f)
WAY(wander_g)
WAY(wander_h)

static void (*const ways[8])(unsigned) = {wander_a, wander_b, wander_c, wander_d,
                                          wander_e, wander_f, wander_g, wander_h};

static void run(void)
{
    alarm_soon();
    for (unsigned route = 0; forks < FORKS && !is_child; route++)
        wander_a(route * 2654435761U >> 20);
    if (is_child)
        in_child();
}

int main(void)
{
    on_alarm(handle);
    run();
    return 0;
}
