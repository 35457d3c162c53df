/* server WORD...: takes these steps in turn, and prints the checks that its profile must pass.
 *
 *     serial N, crowd N    N children, one after another or all alive at once
 *     varied N             the same, forked at several depths, with every way to end
 *     exec N               children that only start another program
 *     setuid, chroot, move-folder, setuid-to-self, die, _exit, become-another
 *     branch N             make calls on 2^N paths
 *     branching N          N children do so, level by level, in turns with this process
 *     pause                print a line, and read one
 *     daemon               the parent exits, and a child goes on
 *     outlive N            N children all end just after this process
 *     dropping N           N children, one after another, that each call setuid
 *     dropping-exec N      the same, but each only starts another program
 *     harmless N           the same, but each calls setuid to no effect
 *     sandboxed N          the same, with the filter `no-open`
 *     contained N          the same, but each is in a PID namespace of its own
 *     stillborn N          N children that call nothing, and are killed as they start
 *     abandoned N          N children take the step `no-files`, and are killed but not awaited
 *
 * Any other word is a step of confinement.h. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "testsuite/selprof.limits/confinement.h"

static struct tally {
    long works, hangs, leaves, processes;
} * tally;

static void count(long *counter)
{
    __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

__attribute__((noinline)) static void work(void)
{
    count(&tally->works);
}

static void *serve(void *unused)
{
    for (int i = 0; i < 20; i++)
        work();
    return unused;
}

__attribute__((noinline)) static void hang(int signal)
{
    count(&tally->hangs);
    if (signal)
        raise(signal);
    _exit(0);
}

__attribute__((noinline)) static void leaf(void)
{
    count(&tally->leaves);
}

static void (*const levels[18][2])(void);

static inline __attribute__((always_inline)) void descend(int level)
{
    levels[level][0]();
    levels[level][1]();
    __asm__ volatile("");
}

#define EACH_LEVEL(X) \
    X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17)
#define DEFINE_LEVEL(level)                                   \
    __attribute__((noinline)) static void left_##level(void)  \
    {                                                         \
        descend((level)-1);                                   \
    }                                                         \
    __attribute__((noinline)) static void right_##level(void) \
    {                                                         \
        descend((level)-1);                                   \
    }
#define NAME_LEVEL(level) {left_##level, right_##level},
EACH_LEVEL(DEFINE_LEVEL)
static void (*const levels[18][2])(void) = {{leaf, leaf}, EACH_LEVEL(NAME_LEVEL)};

static void branch(int depth)
{
    levels[depth][0]();
}

static pid_t start_child(int depth)
{
    pid_t child = depth ? start_child(depth - 1) : fork();
    if (!child && !depth)
        count(&tally->processes);
    return child;
}

static void fork_in_turn(int children)
{
    while (children--) {
        pid_t child = start_child(0);
        if (!child)
            exit(serve(NULL) != NULL);
        await_success(child);
    }
}

static void fork_stillborn(int children)
{
    while (children--) {
        pid_t child = fork();
        if (!child)
            pause();
        for (double end = now_ms() + children % 20 * 0.02; now_ms() < end;)
            continue;
        MUST(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
        fork_in_turn(1);
        nap(2);
    }
}

static void end_child(int way)
{
    pthread_t thread;
    serve(NULL);
    if (way == 0 || way == 1)
        hang(way ? SIGKILL : 0);
    if (way == 2)
        fork_in_turn(2);
    if (way == 3)
        MUST(!pthread_create(&thread, NULL, serve, NULL) && !pthread_join(thread, NULL));
    if (way == 4)
        execl("/bin/true", "true", NULL);
    exit(0);
}

static void fork_varied(int children)
{
    while (children--) {
        pid_t child = start_child(children % 4);
        if (!child)
            end_child(children % 7);
        int status;
        MUST(waitpid(child, &status, 0) == child && status == (children % 7 == 1 ? SIGKILL : 0));
    }
}

/* Gives the descriptor whose closing ends them. */
static int start_crowd(int children)
{
    int gate[2];
    MUST(pipe(gate) == 0);
    while (children--) {
        if (start_child(0))
            continue;
        serve(NULL);
        close(gate[1]);
        exit((int)read(gate[0], &children, 1));
    }
    close(gate[0]);
    return gate[1];
}

static void fork_crowd(int children)
{
    close(start_crowd(children));
    for (int status; wait(&status) > 0;)
        MUST(status == 0);
}

static void drop_privileges(void)
{
    MUST(setgid(65534) == 0 && setuid(65534) == 0);
}

static void fork_and_exec(int children, int drops)
{
    while (children--) {
        pid_t child = fork();
        MUST(child || !drops || setuid(65534) == 0);
        if (!child)
            _exit(execl("/bin/true", "true", NULL));
        await_success(child);
    }
}

/* Their extents come to lie among each other's. */
static void fork_branching(int children)
{
    static int depth = 11;
    depth++;
    int is_child = 0;
    for (int left = children; !is_child && left; left--)
        is_child = !start_child(0);
    for (int level = 8; level <= depth; level++) {
        branch(level);
        nap(2);
    }
    if (is_child)
        exit(0);
    for (int status; wait(&status) > 0;)
        MUST(status == 0);
}

static void fork_changing(int children, void (*change)(void))
{
    while (children--) {
        pid_t child = start_child(0);
        if (child) {
            await_success(child);
            continue;
        }
        change();
        exit(serve(NULL) != NULL);
    }
}

static void keep_user(void)
{
    MUST(setuid(getuid()) == 0 && fcntl(KEPT_NUMBER, F_GETFD) == -1);
}

/* It tries to pass its file off as one that may be reused. */
static void enter_sandbox(void)
{
    confine("no-open");
    fchmod(KEPT_NUMBER, 0644);
}

static void fork_contained(int children)
{
    int own = open("/proc/self/ns/pid", O_RDONLY);
    while (children--) {
        MUST(unshare(CLONE_NEWPID) == 0);
        fork_in_turn(1);
        MUST(setns(own, CLONE_NEWPID) == 0);
    }
    close(own);
}

static void fork_abandoned(int children)
{
    while (children--) {
        pid_t child = start_child(0);
        if (!child) {
            confine("no-files");
            serve(NULL);
            raise(SIGKILL);
        }
        MUST(!waitid(P_PID, child, &(siginfo_t){0}, WEXITED | WNOWAIT));
    }
}

static void fork_dropping(int children)
{
    while (children--) {
        pid_t child = start_child(0);
        if (child) {
            MUST(waitpid(child, NULL, 0) == child);
            continue;
        }
        drop_privileges();
        serve(NULL);
        fork_in_turn(1);
        if (children % 2)
            raise(SIGKILL);
        exit(0);
    }
}

static void outlive(int children)
{
    long works = tally->works + 20L * children;
    start_crowd(children);
    while (__atomic_load_n(&tally->works, __ATOMIC_RELAXED) < works)
        nap(1);
}

static void print_checks(void)
{
    printf("calls work %ld\nedge serve work %ld\n", tally->works, tally->works);
    printf("calls hang %ld\nopen hang %ld\nunwound * 0\n", tally->hangs, tally->hangs);
    if (tally->leaves)
        printf("calls leaf %ld\n", tally->leaves);
    printf("# %ld processes\n", tally->processes + 1);
    fflush(stdout);
}

static void take_step(const char *word, const char *next)
{
    int number = next ? atoi(next) : 0;
    if (!strcmp(word, "serial"))
        fork_in_turn(number);
    else if (!strcmp(word, "varied"))
        fork_varied(number);
    else if (!strcmp(word, "crowd"))
        fork_crowd(number);
    else if (!strcmp(word, "exec"))
        fork_and_exec(number, 0);
    else if (!strcmp(word, "dropping-exec"))
        fork_and_exec(number, 1);
    else if (!strcmp(word, "sandboxed"))
        fork_changing(number, enter_sandbox);
    else if (!strcmp(word, "contained"))
        fork_contained(number);
    else if (!strcmp(word, "stillborn"))
        fork_stillborn(number);
    else if (!strcmp(word, "abandoned"))
        fork_abandoned(number);
    else if (!strcmp(word, "harmless"))
        fork_changing(number, keep_user);
    else if (!strcmp(word, "branch"))
        branch(number);
    else if (!strcmp(word, "branching"))
        fork_branching(number);
    else if (!strcmp(word, "setuid"))
        drop_privileges();
    else if (!strcmp(word, "dropping"))
        fork_dropping(number);
    else if (!strcmp(word, "pause"))
        MUST(puts("# paused") >= 0 && fflush(stdout) == 0 && getchar() == '\n');
    else if (!strcmp(word, "outlive"))
        outlive(number);
    else if (!strcmp(word, "daemon") && start_child(0))
        exit(0);
    else if (!strcmp(word, "setuid-to-self"))
        keep_user();
    else if (!strcmp(word, "chroot"))
        MUST(mkdir("jail", 0755) == 0 && chroot("jail") == 0 && chdir("/") == 0);
    else if (!strcmp(word, "move-folder"))
        MUST(rename("profile", "moved") == 0);
    else
        confine(word);
}

static void end_by(const char *word)
{
    if (!strcmp(word, "become-another"))
        execl("/bin/true", "true", NULL);
    if (!strcmp(word, "die"))
        raise(SIGKILL);
    if (!strcmp(word, "strict"))
        syscall(SYS_exit, 0);
    if (!strcmp(word, "_exit"))
        _exit(0);
}

int main(int argc, char **argv)
{
    tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    static char output[BUFSIZ];
    setvbuf(stdout, output, _IOFBF, sizeof output); /* or libc would ask the kernel */
    serve(NULL);
    for (int i = 1; i < argc; i++)
        take_step(argv[i], argv[i + 1]);
    print_checks();
    for (int i = 1; i < argc; i++)
        end_by(argv[i]);
    return 0;
}
