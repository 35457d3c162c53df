/* The ways in which a daemon gives up what it does not need.
 *
 *     close, closefrom, close_range, raw-close, raw-close_range   close all but three descriptors
 *     dup2, raw-dup3       copy standard error to the numbers near the runtime's
 *     close-unseen         as dup2, but in a way that no wrapper sees
 *     no-open              a filter that refuses only to open files
 *     only-write, strict   filters that kill for any call but write and exit
 *     only-output          the same, and it may write only to standard output
 *     no-create            a filter that refuses only to make them
 *     no-mmap, no-mremap   filters that kill for those
 *     bad-filters          filters that the kernel rejects
 *     no-files, small-files, any-files   a limit on the size of files: 0, 32 MiB or none
 *     hide-folder          mount over the run's folder, in a new namespace
 *     setfsuid, setsid */
#ifndef CONFINEMENT_H
#define CONFINEMENT_H

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "testsuite/programs/fixture.h"

#ifndef SYS_mmap
#define SYS_mmap SYS_mmap2
#endif

enum { KEPT_NUMBER = 1023, NUMBERS = 1100, CLOSE_RANGE = 436 };

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define VERDICT(verdict) BPF_STMT(BPF_RET | BPF_K, verdict)
#define IF_IT_IS(value, verdict) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), VERDICT(verdict)
#define INSTALL(...)                                                         \
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,                               \
          &(struct sock_fprog){sizeof((struct sock_filter[]){__VA_ARGS__}) / \
                                   sizeof(struct sock_filter),               \
                               (struct sock_filter[]){__VA_ARGS__}})

static void install_bad_filters(void)
{
    MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL) == -1 && errno == EFAULT);
    MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, 8) == -1 && errno == EFAULT);
    MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){1, (void *)8}) == -1);
    MUST(INSTALL(BPF_STMT(BPF_ST, 1 << 30), BPF_STMT(BPF_LD | BPF_ABS, 1 << 30),
                 BPF_STMT(BPF_JMP | BPF_JA, -1)) == -1);
}

static void filter(const char *word)
{
    enum { ALLOW = SECCOMP_RET_ALLOW };
    const unsigned kill = SECCOMP_RET_KILL_PROCESS;
    MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    if (!strcmp(word, "no-open"))
        MUST(!INSTALL(LOAD(nr), IF_IT_IS(SYS_openat, SECCOMP_RET_ERRNO | EACCES), VERDICT(ALLOW)));
    if (!strcmp(word, "no-mmap"))
        MUST(!INSTALL(LOAD(nr), IF_IT_IS(SYS_mmap, kill), VERDICT(ALLOW)));
    if (!strcmp(word, "no-mremap"))
        MUST(!INSTALL(LOAD(nr), IF_IT_IS(SYS_mremap, kill), VERDICT(ALLOW)));
    if (!strcmp(word, "no-create"))
        MUST(!INSTALL(LOAD(nr), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
                      LOAD(args[2]), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_CREAT, 0, 1),
                      VERDICT(kill), VERDICT(ALLOW)));
    if (!strcmp(word, "only-write"))
        MUST(!INSTALL(LOAD(nr), IF_IT_IS(SYS_exit_group, ALLOW), IF_IT_IS(SYS_write, ALLOW),
                      VERDICT(kill)));
    if (!strcmp(word, "only-output"))
        MUST(!INSTALL(LOAD(nr), IF_IT_IS(SYS_exit_group, ALLOW),
                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 0, 3), LOAD(args[0]),
                      IF_IT_IS(STDOUT_FILENO, ALLOW), VERDICT(kill)));
    if (!strcmp(word, "strict"))
        MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0);
    if (!strcmp(word, "bad-filters"))
        install_bad_filters();
}

/* The program's own descriptors, on both sides of the runtime's, must all be closed. */
static void close_all(const char *word)
{
    int below = dup(STDERR_FILENO), above = fcntl(below, F_DUPFD, KEPT_NUMBER);
    for (int number = 3; number < NUMBERS; number++) {
        if (!strcmp(word, "close"))
            MUST((close(number) == -1 && errno == EBADF) || number != KEPT_NUMBER);
        if (!strcmp(word, "raw-close"))
            MUST(syscall(SYS_close, number) == -1 || number != KEPT_NUMBER);
    }
    if (!strcmp(word, "raw-close_range"))
        MUST(syscall(CLOSE_RANGE, 3, ~0U, 0) == 0);
#if __GLIBC_PREREQ(2, 34)
    if (!strcmp(word, "close_range"))
        MUST(close_range(3, ~0U, 0) == 0);
    if (!strcmp(word, "closefrom"))
        closefrom(3);
#endif
    MUST(fcntl(below, F_GETFD) == -1 && fcntl(above, F_GETFD) == -1);
}

/* libc's own calls pass no wrapper. */
static void close_unseen(void)
{
    MUST(fclose(fdopen(KEPT_NUMBER, "a")) == 0);
    MUST(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, KEPT_NUMBER) == KEPT_NUMBER);
}

static void confine(const char *word)
{
    for (int number = KEPT_NUMBER - 3; number <= KEPT_NUMBER; number++) {
        if (!strcmp(word, "dup2"))
            MUST(dup2(STDERR_FILENO, number) == number);
        if (!strcmp(word, "raw-dup3"))
            MUST(syscall(SYS_dup3, STDERR_FILENO, number, O_CLOEXEC) == number);
    }
    if (!strcmp(word, "close-unseen"))
        close_unseen();
    else if (strstr(word, "close"))
        close_all(word);
    else if (!strcmp(word, "no-files"))
        MUST(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, RLIM_INFINITY}) == 0);
    else if (!strcmp(word, "small-files"))
        MUST(prlimit(0, RLIMIT_FSIZE, &(struct rlimit){32 << 20, RLIM_INFINITY}, NULL) == 0);
    else if (!strcmp(word, "any-files"))
        MUST(syscall(SYS_prlimit64, 0, RLIMIT_FSIZE, (long long[]){-1, -1}, NULL) == 0 &&
             fcntl(KEPT_NUMBER, F_GETFD) == -1);
    else if (!strcmp(word, "hide-folder"))
        MUST(!unshare(CLONE_NEWNS) && !mount("", "/", "", MS_REC | MS_PRIVATE, "") &&
             !mount("tmpfs", "profile", "tmpfs", MS_RDONLY, ""));
    else if (!strcmp(word, "setfsuid"))
        MUST(setfsuid(65534) == 0);
    else if (!strcmp(word, "setsid"))
        MUST(setsid() > 0);
    else if (strstr("no-open no-create no-mmap no-mremap only-write only-output strict bad-filters",
                    word))
        filter(word);
}

#endif
