/* When main returns, one thread is blocked inside a selected call and another
   is still making calls. Their counts are kept, the open call is timed up to
   the exit, and nothing crashes. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static sem_t ready;
static atomic_uint requests, polls;

static void handle(void)
{
    requests++;
}
static void poll_once(void)
{
    polls++;
}

static void *server(void *unused)
{
    for (int i = 0; i < 100; i++)
        handle();
    sem_post(&ready);
    nap(60000);
    return unused;
}

static void *poller(void *unused)
{
    sem_post(&ready);
    for (;;)
        poll_once();
    return unused;
}

int main(void)
{
    pthread_t thread;
    sem_init(&ready, 0, 0);
    pthread_create(&thread, NULL, server, NULL);
    sem_wait(&ready);
    nap(30);
    pthread_create(&thread, NULL, poller, NULL);
    sem_wait(&ready);
    printf("%u\n", requests);
    return 0;
}
