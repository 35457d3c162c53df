/* Four threads with unequal shares of work, all of it done in a static library. */
#include "checksum.h"

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, MESSAGE_SIZE = 4096 };

struct job {
    pthread_t thread;
    int messages;
    uint32_t result;
};

static void *worker(void *argument)
{
    struct job *job = argument;
    unsigned char message[MESSAGE_SIZE] = {0};
    for (int i = 0; i < job->messages; i++) {
        message[i] = (unsigned char)i;
        job->result ^= checksum(message, sizeof message);
    }
    return NULL;
}

int main(void)
{
    struct job jobs[THREADS] = {0};
    for (int i = 0; i < THREADS; i++) {
        jobs[i].messages = 1000 * (i + 1);
        if (pthread_create(&jobs[i].thread, NULL, worker, &jobs[i]))
            return 1;
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(jobs[i].thread, NULL);
        printf("%08x\n", jobs[i].result);
    }
    return 0;
}
