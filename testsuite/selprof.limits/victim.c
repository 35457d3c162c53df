/* victim DELAY: threads and forked children make calls, and acknowledge each in shared memory.
 * All are killed after DELAY microseconds. Then it prints the checks that the profile must pass. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "testsuite/programs/fixture.h"

enum { THREADS = 2, ACTORS = THREADS + 2 };

static struct acknowledged {
    long steps, batches;
} * acknowledged;

__attribute__((noinline)) static void step(void)
{
    __atomic_fetch_add(&acknowledged->steps, 1, __ATOMIC_SEQ_CST);
}

static void batch(int depth)
{
    __atomic_fetch_add(&acknowledged->batches, 1, __ATOMIC_SEQ_CST);
    for (int i = 0; i < 500; i++)
        step();
    if (depth)
        batch(depth - 1);
}

static void *work(void *unused)
{
    (void)unused;
    for (int turn = 0;; turn++)
        batch(turn % 20);
}

static void live(void)
{
    pthread_t thread;
    for (int i = 0; i < THREADS; i++)
        pthread_create(&thread, NULL, work, NULL);
    for (;;) {
        pid_t child = fork();
        batch(3);
        if (child == 0)
            _exit(0);
        await_success(child);
    }
}

/* The killer has no probes, so that the kill can also come while the runtime starts. */
int main(int argc, char **argv)
{
    FILE *shared = fopen("acknowledged", argc == 2 ? "w+" : "r+");
    MUST(shared && ftruncate(fileno(shared), sizeof *acknowledged) == 0);
    acknowledged =
        mmap(NULL, sizeof *acknowledged, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(shared), 0);
    if (argc != 2)
        live();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t victim = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (victim == 0) {
        setpgid(0, 0); // NOLINT(clang-analyzer-unix.Vfork)
        execl("./prog", "prog", NULL);
        _exit(1);
    }
    usleep(atoi(argv[1]));
    MUST(kill(-victim, SIGKILL) == 0);
    for (int status; wait(&status) > 0;)
        MUST(status == 0 || status == SIGKILL);
    if (acknowledged->batches)
        printf("calls step %ld %ld\ncalls batch %ld %ld\n", acknowledged->steps,
               acknowledged->steps + ACTORS, acknowledged->batches, acknowledged->batches + ACTORS);
    return 0;
}
