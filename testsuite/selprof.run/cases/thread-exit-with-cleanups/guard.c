/* Stands for a prebuilt library. */
#include <pthread.h>

void with_cleanup(void (*body)(void), void (*cleanup)(void *))
{
    pthread_cleanup_push(cleanup, NULL);
    body();
    pthread_cleanup_pop(0);
}
