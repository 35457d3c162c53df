/* daemon() forks within libc, changes directory and closes the standard streams. The sampler
   serves the daemon too. */
#include "testsuite/programs/fixture.h"

static volatile long steps;

__attribute__((noinline)) static void step(void)
{
    steps++;
}

static void serve(void)
{
    for (int i = 0; i < HOT_CALLS; i++)
        step();
}

static void start(void)
{
    MUST(daemon(0, 0) == 0);
    serve();
}

int main(void)
{
    int ends[2];
    MUST(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        start();
        return 0;
    }
    await_success(child);
    close(ends[1]);
    char byte;
    return (int)read(ends[0], &byte, 1);
}
