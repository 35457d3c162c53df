/* Children that no fork handler sees: by _Fork, syscall and clone, which run beside their parent,
   and by vfork in a file without probes, posix_spawn and system. */
#define _GNU_SOURCE
#include <sched.h>
#include <spawn.h>
#include <sys/syscall.h>

#include "testsuite/programs/fixture.h"

#if !__GLIBC_PREREQ(2, 34)
#define _Fork fork
#endif

pid_t launch(void (*in_child)(void));

static volatile long steps;
static char *const again[] = {"./prog", "again", NULL};

static void step(void)
{
    steps++;
}

static int spin(void *unused)
{
    (void)unused;
    for (int i = 0; i < HOT_CALLS; i++)
        step();
    return 0;
}

static void spawn(void)
{
    execv(again[0], again);
}

static void after(pid_t child)
{
    await_success(child);
}

int main(int argc, char **argv)
{
    (void)argv;
    static _Alignas(16) char stack[1 << 16];
    if (argc > 1)
        return 0;
    pid_t forked = _Fork();
    if (forked == 0)
        _exit(spin(NULL));
    pid_t raw = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (raw == 0)
        _exit(spin(NULL));
    pid_t cloned = clone(spin, stack + sizeof stack, SIGCHLD, NULL);
    spin(NULL);
    after(forked);
    after(raw);
    after(cloned);
    after(launch(spawn));
    pid_t spawned = 0;
    posix_spawn(&spawned, again[0], NULL, NULL, again, environ);
    after(spawned);
    return system("./prog again");
}
