/* A program to switch. It obeys one order a line, and answers each with a number. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <selprof.h>

static volatile long sum;
static volatile sig_atomic_t signals;

static void count_signal(int number)
{
    signals += number != 0;
}

__attribute__((noinline)) static void leaf(void)
{
    sum++;
}

__attribute__((noinline)) static void branch(void)
{
    leaf();
    sum++;
}

__attribute__((noinline)) static long obey(const char *order, long number)
{
    enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
    if (!strcmp(order, "call")) {
        for (long i = 0; i < number; i++)
            branch();
    } else if (!strcmp(order, "load")) {
        void (*in_library)(void) =
            (void (*)(void))dlsym(dlopen("./library.so", RTLD_NOW), "in_library");
        for (long i = 0; i < number; i++)
            in_library();
    } else if (!strcmp(order, "fork")) { /* the child takes the next orders */
        if (fork()) {
            wait(NULL);
            exit(0);
        }
        return getpid();
    } else if (!strcmp(order, "reset")) {
        selprof_reset();
    } else if (!strcmp(order, "children")) {
        return waitpid(-1, NULL, WNOHANG | __WALL) + 1;
    } else if (!strcmp(order, "setuid")) {
        return setuid(getuid());
    } else if (!strcmp(order, "forbid")) {
        return prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0);
    } else if (!strcmp(order, "leave")) {
        syscall(SYS_exit, number);
    }
    return signals;
}

int main(void)
{
    signal(SIGCHLD, count_signal);
    char order[16];
    for (long number, answer = 0;
         printf("%ld\n", answer), fflush(stdout), scanf("%15s %ld", order, &number) == 2;)
        answer = obey(order, number);
    return 0;
}
