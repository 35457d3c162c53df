/* A thread is cancelled while blocked two calls deep. Those calls end then,
   not at process exit, and the cleanup handler's caller is the one that
   pushed it. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static sem_t blocked;

static void on_cancel(void *message)
{
    puts(message);
}

static void block(void)
{
    sem_post(&blocked);
    nap(60000);
}

static void serve(void)
{
    block();
}

static void *worker(void *message)
{
    pthread_cleanup_push(on_cancel, message);
    serve();
    pthread_cleanup_pop(0);
    return NULL;
}

int main(void)
{
    pthread_t thread;
    void *result;
    sem_init(&blocked, 0, 0);
    pthread_create(&thread, NULL, worker, "cleaned up");
    sem_wait(&blocked);
    nap(20);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    nap(250);
    printf("%d\n", result == PTHREAD_CANCELED);
    return 0;
}
