/* A child and a grandchild begin inside open calls. The grandchild is killed inside another. */
#include "testsuite/programs/fixture.h"

static void work(long milliseconds)
{
    nap(milliseconds);
}

static void counted(void)
{
    work(1);
}

static void die(void)
{
    work(2);
    raise(SIGKILL);
}

static pid_t spawn(int depth)
{
    work(1);
    return depth ? spawn(depth - 1) : fork();
}

static void child(void)
{
    counted();
    pid_t grandchild = spawn(0);
    if (!grandchild)
        die();
    waitpid(grandchild, NULL, 0);
    exit(0);
}

int main(void)
{
    counted();
    pid_t pid = spawn(2);
    if (!pid)
        child();
    await_success(pid);
    work(3);
    return 0;
}
