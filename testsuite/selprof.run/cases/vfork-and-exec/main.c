/* vfork returns twice inside a selected function, and the child runs this
   program again. The parent's open calls are undisturbed. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static int child_job(void)
{
    return 7;
}

static int reap(pid_t child)
{
    int status;
    waitpid(child, &status, 0);
    return WEXITSTATUS(status);
}

static int spawn(const char *program)
{
    pid_t child = vfork();
    if (child == 0) {
        execl(program, program, "child", (char *)NULL);
        _exit(127);
    }
    return reap(child);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return child_job();
    for (int i = 0; i < 3; i++)
        printf("%d\n", spawn(argv[0]));
    return 0;
}
