/* A rank that needs no MPI library.
 *
 *     task CALLS             calls `work` that often
 *     task CALLS family      so do a forked child and an executed one */
#include <string.h>

#include "testsuite/programs/fixture.h"

static volatile int sink;

static void work(void)
{
    sink++;
}

static void repeat(const char *calls)
{
    for (long left = strtol(calls, NULL, 10); left > 0; left--)
        work();
}

static void start_family(char **argv)
{
    pid_t child = fork();
    if (!child) {
        repeat(argv[1]);
        exit(0);
    }
    await_success(child);
    if (!(child = fork())) {
        execl("/proc/self/exe", argv[0], argv[1], NULL);
        _exit(1);
    }
    await_success(child);
}

int main(int argc, char **argv)
{
    repeat(argv[1]);
    if (argc > 2 && !strcmp(argv[2], "family"))
        start_family(argv);
    return 0;
}
