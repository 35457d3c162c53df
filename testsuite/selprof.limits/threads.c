/* threads COUNT: that many threads live briefly, beside some hundred that last. */
#include <pthread.h>

#include "testsuite/programs/fixture.h"

enum { LASTING = 300, AT_ONCE = 4 };

static __thread volatile int steps;

__attribute__((noinline)) static void step(void)
{
    steps++;
}

static void *brief(void *unused)
{
    (void)unused;
    step();
    return NULL;
}

static void *lasting(void *started)
{
    pthread_barrier_wait(started);
    for (;;)
        pause();
}

int main(int argc, char **argv)
{
    MUST(argc == 2);
    pthread_t threads[AT_ONCE];
    static pthread_barrier_t started;
    pthread_barrier_init(&started, NULL, LASTING + 1);
    for (int i = 0; i < LASTING; i++)
        MUST(pthread_create(threads, NULL, lasting, &started) == 0);
    pthread_barrier_wait(&started);
    for (int left = atoi(argv[1]); left > 0; left -= AT_ONCE) {
        for (int i = 0; i < AT_ONCE; i++)
            MUST(pthread_create(&threads[i], NULL, brief, NULL) == 0);
        for (int i = 0; i < AT_ONCE; i++)
            pthread_join(threads[i], NULL);
    }
    return 0;
}
