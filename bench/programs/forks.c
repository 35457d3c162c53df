/* forks COUNT: that many children, one after another, each make a few calls and exit. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int served;

__attribute__((noinline)) static void serve(void)
{
    served++;
}

int main(int argc, char **argv)
{
    for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--) {
        pid_t child = fork();
        if (child == 0) {
            for (int i = 0; i < 10; i++)
                serve();
            exit(0);
        }
        int status;
        if (waitpid(child, &status, 0) != child || status)
            return 1;
    }
    return 0;
}
