/* Functions that compute, sleep, wait for a lock and wait for each other, beside threads that only
 * sleep. It prints each function's processor time by its thread's own clock. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "work.h"

#define SELECTED __attribute__((noipa)) static

enum { REQUESTS = 300, EXCHANGES = 20000, SLEEPERS = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread unsigned long state = 1;
static long serve_ns, converse_ns;
static int questions[2], answers[2];

SELECTED void step(void)
{
    work(&state, 10);
}

SELECTED void serve(void)
{
    for (int i = 0; i < 30000; i++)
        step();
    usleep(200);
    pthread_mutex_lock(&lock);
    work(&state, 300000);
    usleep(100);
    pthread_mutex_unlock(&lock);
}

SELECTED void *worker(void *unused)
{
    for (int i = 0; i < REQUESTS; i++) {
        long before = cpu_ns();
        serve();
        __atomic_fetch_add(&serve_ns, cpu_ns() - before, __ATOMIC_RELAXED);
    }
    return unused;
}

SELECTED void think(void)
{
    work(&state, 5000);
}

SELECTED void ask(void)
{
    char byte = 0;
    if (write(questions[1], &byte, 1) != 1 || read(answers[0], &byte, 1) != 1)
        _exit(1);
}

/* Its waits are a few microseconds long. */
SELECTED void converse(void)
{
    for (int i = 0; i < EXCHANGES; i++) {
        think();
        ask();
    }
}

SELECTED void *answer(void *unused)
{
    for (char byte; read(questions[0], &byte, 1) == 1;) {
        work(&state, 3000);
        if (write(answers[1], &byte, 1) != 1)
            break;
    }
    return unused;
}

SELECTED void *sleeper(void *unused)
{
    pause();
    return unused;
}

int main(void)
{
    pthread_t threads[2];
    if (pipe(questions) || pipe(answers))
        return 1;
    for (int i = 0; i <= SLEEPERS; i++)
        pthread_create(threads, NULL, i ? sleeper : answer, NULL);
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, worker, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    converse_ns -= cpu_ns();
    converse();
    converse_ns += cpu_ns();
    printf("serve %ld\nconverse %ld\n", serve_ns, converse_ns);
    return 0;
}
