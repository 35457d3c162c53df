/* Prints what becomes of its own SIGBUS, for each action, mask and cause, in a child each. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "testsuite/programs/fixture.h"

enum action { DEFAULT, IGNORE, HANDLE, HANDLE_ONCE, ACTIONS };
enum blocking { NOTHING, ONLY_BUS, ALL, ALL_BUT_BUS, BLOCKINGS };
enum cause { FAULT, RAISE, KILL, CAUSES };

static FILE *empty;

static void print_state(void)
{
    sigset_t blocked, pending;
    struct sigaction action;
    MUST(!pthread_sigmask(SIG_BLOCK, NULL, &blocked) && !sigpending(&pending) &&
         !sigaction(SIGBUS, NULL, &action));
    for (int number = 1; number <= SIGSYS; number++)
        putchar('0' + sigismember(&blocked, number));
    printf(" pending %d default %d; ", sigismember(&pending, SIGBUS), action.sa_handler == SIG_DFL);
}

static void on_bus_error(int number, siginfo_t *info, void *context)
{
    printf("signal %d code %d context %d ", number, info->si_code, context != NULL);
    print_state();
    MUST(!ftruncate(fileno(empty), 1));
}

static void try(enum action how, enum blocking blocking, enum cause cause)
{
    MUST((empty = tmpfile()));
    volatile char *page = mmap(NULL, 1, PROT_WRITE, MAP_SHARED, fileno(empty), 0);
    struct sigaction action = {.sa_sigaction = on_bus_error,
                               .sa_flags = SA_SIGINFO | (how == HANDLE_ONCE ? SA_RESETHAND : 0)};
    signal(SIGCHLD, SIG_IGN);
    sigaddset(&action.sa_mask, SIGUSR1);
    MUST(signal(SIGBUS, how == IGNORE ? SIG_IGN : SIG_DFL) == SIG_DFL);
    MUST(how < HANDLE || !sigaction(SIGBUS, &action, NULL));
    if (!vfork()) // NOLINT(clang-analyzer-security.insecureAPI.vfork)
        _exit(signal(SIGBUS, SIG_DFL) == SIG_ERR); // NOLINT(clang-analyzer-unix.Vfork)
    sigset_t set;
    (blocking >= ALL ? sigfillset : sigemptyset)(&set);
    (blocking == ONLY_BUS || blocking == ALL ? sigaddset : sigdelset)(&set, SIGBUS);
    sigprocmask(SIG_SETMASK, &set, NULL);
    for (int round = 0; round < 2; round++) {
        if (cause == FAULT)
            *page = 1;
        else
            MUST(!(cause == RAISE ? raise(SIGBUS) : kill(getpid(), SIGBUS)));
        print_state();
        sigprocmask(SIG_UNBLOCK, &set, NULL);
    }
}

int main(void)
{
    setbuf(stdout, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    for (int i = 0; i < ACTIONS * BLOCKINGS * CAUSES; i++) {
        int status;
        if (!fork()) {
            try(i % ACTIONS, i / ACTIONS % BLOCKINGS, i / ACTIONS / BLOCKINGS);
            exit(0);
        }
        MUST(wait(&status) > 0);
        printf("case %d: status %d\n", i, status);
    }
    return 0;
}
