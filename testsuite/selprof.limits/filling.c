/* filling WORD...: takes these steps in turn. Any other word is an order for the disk's script.
 *
 *     work, handler, child           make calls: here, or in one of those
 *     threads                        the same in 40 threads, whose records make the profile grow
 *     spin, join                     a thread makes calls in between, and their number is printed
 *     block, handle                  block all signals; set a handler of SIGBUS that must not run
 *     setuid, daemon, die */
#include <pthread.h>
#include <string.h>

#include "testsuite/programs/fixture.h"

enum { ORDERS = 3, ANSWERS = 4 };

static volatile long steps;
static volatile int must_stop;

__attribute__((noinline)) static void step(void)
{
    steps++;
}

static void *work(void *unused)
{
    for (int i = 0; i < 100000; i++)
        step();
    return unused;
}

static void *keep_working(void *unused)
{
    while (!must_stop)
        work(NULL);
    return unused;
}

static void on_signal(int number)
{
    if (number != SIGUSR1)
        _exit(1);
    work(NULL);
}

static void work_in_handler(void)
{
    struct sigaction action = {.sa_handler = on_signal};
    sigfillset(&action.sa_mask);
    MUST(!sigaction(SIGUSR1, &action, NULL) && !sigprocmask(SIG_BLOCK, &action.sa_mask, NULL));
    raise(SIGUSR1);
    sigdelset(&action.sa_mask, SIGUSR1);
    sigsuspend(&action.sa_mask);
}

static void work_in_child(void)
{
    pid_t child = fork();
    if (!child)
        exit(work(NULL) != NULL);
    await_success(child);
}

static void take_step(const char *word)
{
    static pthread_t thread;
    sigset_t all;
    sigfillset(&all);
    char answer;
    if (!strcmp(word, "work")) {
        work(NULL);
    } else if (!strcmp(word, "handler")) {
        work_in_handler();
    } else if (!strcmp(word, "child")) {
        work_in_child();
    } else if (!strcmp(word, "threads")) {
        for (int i = 0; i < 40; i++)
            MUST(!pthread_create(&thread, NULL, work, NULL) && !pthread_join(thread, NULL));
    } else if (!strcmp(word, "spin")) {
        MUST(!pthread_create(&thread, NULL, keep_working, NULL));
        while (!steps)
            nap(1);
    } else if (!strcmp(word, "join")) {
        must_stop = 1;
        MUST(!pthread_join(thread, NULL) && printf("%ld", steps) > 0);
    } else if (!strcmp(word, "block")) {
        MUST(!pthread_sigmask(SIG_SETMASK, &all, NULL));
    } else if (!strcmp(word, "handle")) {
        MUST(signal(SIGBUS, on_signal) == SIG_DFL);
    } else if (!strcmp(word, "setuid")) {
        MUST(!setuid(65534));
    } else if (!strcmp(word, "daemon")) {
        if (fork())
            exit(0);
    } else if (!strcmp(word, "die")) {
        raise(SIGKILL);
    } else {
        MUST(dprintf(ORDERS, "%s\n", word) > 0 && read(ANSWERS, &answer, 1) == 1);
    }
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    return 0;
}
