/* conduct SCENARIO: what a program could notice of the sampler. It prints how often it called
 * `step`. With -DLOADS it gets that from ./libhot.so by dlopen, and else by linking. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "testsuite/programs/fixture.h"
#include "testsuite/selprof.sampler/hot.h"

enum { NOBODY = 65534, STATUS = 7 };

static __typeof__(run_steps) *take_steps;
static long steps;

static void heat(void)
{
    take_steps(HOT_CALLS);
    steps += HOT_CALLS;
}

static void report_steps(void)
{
    char line[64];
    int length = snprintf(line, sizeof line, "calls step %ld\n", steps);
    MUST(write(1, line, length) == length);
}

/* The number of this process's threads whose status has a line that starts so. */
static int threads_with(const char *start)
{
    glob_t found;
    int count = 0;
    MUST(glob("/proc/self/task/*/status", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *status = fopen(found.gl_pathv[i], "r");
        if (!status) /* it has just ended */
            continue;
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

/* On a busy machine, the sampler may take a preempted program for an idle one. */
static void start_sampler(void)
{
    for (int tries = 0; heat(), threads() < 2; tries++)
        MUST(tries < 100);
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
    report_steps();
    execl("./prog", "prog", "alone", NULL);
    MUST(0);
}

static void assert_no_privileges(void)
{
    MUST(threads_with("Uid:\t0") == 0 && threads_with("Gid:\t0") == 0);
    int without_capabilities = threads_with("CapPrm:\t0000000000000000");
    MUST(threads() <= without_capabilities);
    start_sampler();
}

static void drop_privileges(void)
{
    MUST(setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
    assert_no_privileges();
}

static void drop_by_syscall(void)
{
    MUST(syscall(SYS_setresgid, NOBODY, NOBODY, NOBODY) == 0);
    MUST(syscall(SYS_setresuid, NOBODY, NOBODY, NOBODY) == 0);
    assert_no_privileges();
}

static void enter_namespaces(void)
{
    MUST(unshare(CLONE_NEWUSER) == 0);
    start_sampler();
    /* After this the process can start no thread. */
    MUST(unshare(CLONE_NEWPID) == 0);
}

static void enter_by_syscall(void)
{
    MUST(syscall(SYS_unshare, CLONE_NEWUSER | CLONE_NEWNS) == 0);
    start_sampler();
    MUST(syscall(SYS_setns, open("/proc/self/ns/mnt", O_RDONLY), CLONE_NEWNS) == 0);
}

/* As a foreign function interface does. */
static void enter_by_look_up(void)
{
    int (*found)(int) = (int (*)(int))dlsym(RTLD_DEFAULT, "unshare");
    MUST(found(CLONE_NEWUSER | CLONE_NEWNS) == 0);
    start_sampler();
    MUST(setns(open("/proc/self/ns/mnt", O_RDONLY), CLONE_NEWNS) == 0);
}

static void filter_all_threads(void)
{
    struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    MUST(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC,
                 &(struct sock_fprog){1, &allow}) == 0);
    start_sampler();
    MUST(threads_with("Seccomp:\t0") == 0);
}

/* The filter kills for any call but the two that the program needs from here on. */
static void filter_tightly(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
               &(struct sock_fprog){sizeof rules / sizeof *rules, rules}) == 0);
    take_steps(-1);
    steps++;
}

/* This also forbids reading the cycle counter. */
static void filter_strictly(void)
{
    MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0);
    take_steps(-1);
    steps++;
    heat();
    report_steps();
    syscall(SYS_exit, 0);
}

static void fork_by_clone3(void)
{
    struct clone_args wanted = {.exit_signal = SIGCHLD};
    long child = syscall(SYS_clone3, &wanted, sizeof wanted);
    MUST(child >= 0 || errno == ENOSYS);
    /* Side by side, two that shared their counters would lose counts. */
    for (int i = 0; i < 20; i++)
        heat();
    if (child == 0)
        _exit(0);
    if (child > 0) {
        await_success((pid_t)child);
        steps += 20L * HOT_CALLS;
    }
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
    report_steps();
    pthread_exit(NULL);
}

static void exit_by_syscall(void)
{
    report_steps();
    syscall(SYS_exit, STATUS);
}

static void exit_in_assembly(void)
{
    report_steps();
#if defined __x86_64__
    __asm__ volatile("syscall" : : "a"(SYS_exit), "D"(STATUS));
#elif defined __aarch64__
    __asm__ volatile("mov x0, %0\nmov x8, %1\nsvc 0" : : "i"(STATUS), "i"(SYS_exit));
#endif
    syscall(SYS_exit, STATUS);
}

static void *outlast(void *unused)
{
    nap(20);
    heat();
    report_steps();
    return unused;
}

/* libc then takes the other thread for one of two, and ends it without ending the process. */
static void exit_before_another(void)
{
    pthread_t thread;
    MUST(pthread_create(&thread, NULL, outlast, NULL) == 0);
    syscall(SYS_exit, 0);
}

static void fall_idle(void)
{
    for (int tries = 0; threads() > 1; tries++) {
        MUST(tries < 200);
        take_steps(10); /* as on a server's timer */
        steps += 10;
        nap(25);
    }
    start_sampler();
}

static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {{"signals", take_signals},
                 {"wait", wait_and_close},
                 {"exec", replace_image},
                 {"setuid", drop_privileges},
                 {"setuid-by-syscall", drop_by_syscall},
                 {"unshare", enter_namespaces},
                 {"unshare-by-syscall", enter_by_syscall},
                 {"unshare-by-look-up", enter_by_look_up},
                 {"filter-all-threads", filter_all_threads},
                 {"filter-tightly", filter_tightly},
                 {"filter-strictly", filter_strictly},
                 {"clone3", fork_by_clone3},
                 {"pthread_exit", end_main_thread},
                 {"exit-by-syscall", exit_by_syscall},
                 {"exit-in-assembly", exit_in_assembly},
                 {"exit-before-another", exit_before_another},
                 {"idle", fall_idle}};

int main(int argc, char **argv)
{
#ifdef LOADS
    take_steps = (__typeof__(take_steps))dlsym(dlopen("./libhot.so", RTLD_LAZY), "run_steps");
#else
    take_steps = run_steps;
#endif
    MUST(argc == 2 && take_steps && threads() == 1);
    if (strcmp(argv[1], "forbidden") == 0)
        forbid_threads();
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            start_sampler();
            scenarios[i].run();
            heat();
        }
    }
    if (steps)
        report_steps();
    return 0;
}
