/* One thread exits and one is cancelled, under a slow clean-up handler that a file without probes
   has pushed. The handler runs inside the outer call only, and key destructors inside none. */
#include <pthread.h>
#include <semaphore.h>

#include "testsuite/programs/fixture.h"

void with_cleanup(void (*body)(void), void (*cleanup)(void *));

static pthread_key_t key;
static sem_t is_blocked;

static void leave(void)
{
    pthread_exit(NULL);
}

static void block(void)
{
    sem_post(&is_blocked);
    for (;;)
        pause();
}

static void release(void)
{
    puts("released");
}

static void cleanup(void *unused)
{
    (void)unused;
    nap(150);
    release();
}

/* It asks to be called again, as often as libc will. */
static void forget(void *value)
{
    pthread_setspecific(key, value);
}

static void *work(void *body)
{
    pthread_setspecific(key, &key);
    with_cleanup((void (*)(void))body, cleanup);
    return NULL;
}

int main(void)
{
    pthread_t thread;
    pthread_key_create(&key, forget);
    sem_init(&is_blocked, 0, 0);
    pthread_create(&thread, NULL, work, (void *)leave);
    pthread_join(thread, NULL);
    pthread_create(&thread, NULL, work, (void *)block);
    sem_wait(&is_blocked);
    pthread_cancel(thread);
    return pthread_join(thread, NULL);
}
