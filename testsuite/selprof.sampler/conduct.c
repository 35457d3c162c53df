/* conduct SCENARIO: what a program could notice of the sampler. */
#define _GNU_SOURCE
#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>

#include "testsuite/programs/fixture.h"

enum { NOBODY = 65534 };

static volatile long steps;

__attribute__((noinline)) static void step(void)
{
    steps++;
}

static void heat(void)
{
    for (int i = 0; i < HOT_CALLS; i++)
        step();
}

/* The number of this process's threads whose status has a line that starts so. */
static int threads_with(const char *start)
{
    glob_t found;
    int count = 0;
    MUST(glob("/proc/self/task/*/status", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *status = fopen(found.gl_pathv[i], "r");
        for (char line[256]; fgets(line, sizeof line, status);)
            count += strncmp(line, start, strlen(start)) == 0;
        fclose(status);
    }
    globfree(&found);
    return count;
}

static int threads(void)
{
    return threads_with("Name:");
}

/* A signal that the sampler took would end the process. */
static void take_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    for (int number = 1; number <= SIGRTMAX; number++) {
        if (number == SIGKILL || number == SIGSTOP || !sigismember(&all, number))
            continue;
        kill(getpid(), number);
        nap(1);
        MUST(sigwaitinfo(&all, NULL) == number);
    }
}

static void wait_and_close(void)
{
    MUST(waitpid(-1, NULL, __WALL) == -1 && errno == ECHILD);
    int ends[2];
    char byte;
    MUST(pipe(ends) == 0);
    MUST(setgid(getgid()) == 0); /* which starts it anew, with the pipe open */
    close(ends[1]);
    MUST(read(ends[0], &byte, 1) == 0);
}

static void replace_image(void)
{
    execl("./prog", "prog", "alone", NULL);
    MUST(0);
}

static void drop_privileges(void)
{
    MUST(setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
    MUST(threads_with("Uid:\t65534\t65534\t65534") == 2);
    MUST(threads_with("Gid:\t65534\t65534\t65534") == 2);
    MUST(threads_with("CapPrm:\t0000000000000000") == 2);
}

static void enter_namespaces(void)
{
    MUST(unshare(CLONE_NEWUSER) == 0);
    MUST(threads() == 2);
    /* After this the process can start no thread. */
    MUST(unshare(CLONE_NEWPID) == 0);
}

static void forbid_threads(void)
{
    MUST(getuid() != 0 || setuid(NOBODY) == 0);
    MUST(setrlimit(RLIMIT_NPROC, &(struct rlimit){0, 0}) == 0);
    heat();
    MUST(threads() == 1);
}

static void end_main_thread(void)
{
    pthread_exit(NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"signals", take_signals},     {"wait", wait_and_close},
                     {"exec", replace_image},       {"setuid", drop_privileges},
                     {"unshare", enter_namespaces}, {"pthread_exit", end_main_thread}};
    MUST(argc == 2 && threads() == 1);
    if (strcmp(argv[1], "forbidden") == 0)
        forbid_threads();
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            heat();
            MUST(threads() == 2);
            scenarios[i].run();
            heat();
        }
    }
    return 0;
}
