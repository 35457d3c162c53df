/* Four threads start calling the same functions at the same moment. No count
   is lost, and time spent in parallel is added up. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

enum { THREADS = 4, CALLS = 50000 };

static pthread_barrier_t start;

static unsigned mix(unsigned h)
{
    return h * 31 + 1;
}
static void rest(void)
{
    nap(25);
}

static unsigned crunch(unsigned h)
{
    for (int i = 0; i < CALLS; i++)
        h = mix(h);
    rest();
    return h;
}

static void *worker(void *slot)
{
    unsigned *value = slot;
    pthread_barrier_wait(&start);
    *value = crunch(*value);
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    unsigned values[THREADS] = {1, 2, 3, 4};
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, worker, &values[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        printf("%u\n", values[i]);
    }
    return 0;
}
