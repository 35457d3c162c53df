/* 2,000 threads with the smallest allowed stack come and go, 100 at a time.
   The calls of finished threads are all kept. */
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { BATCHES = 20, WIDTH = 100 };

static atomic_int done;

static void tick(void)
{
    done++;
}

static void *job(void *unused)
{
    tick();
    tick();
    return unused;
}

int main(void)
{
    pthread_attr_t attr;
    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, PTHREAD_STACK_MIN);
    for (int batch = 0; batch < BATCHES; batch++) {
        pthread_t threads[WIDTH];
        for (int i = 0; i < WIDTH; i++)
            if (pthread_create(&threads[i], &attr, job, NULL) != 0)
                return 1;
        for (int i = 0; i < WIDTH; i++)
            pthread_join(threads[i], NULL);
    }
    printf("%d\n", done);
    return 0;
}
