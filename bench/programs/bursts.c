/* Bursts of short calls, with a sleep after each. It prints the processor time of the bursts.
 *
 *     bursts STEPS_PER_CALL CALLS_PER_BURST MICROSECONDS_OF_SLEEP BURSTS [pinned] [realtime] */
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "work.h"

static unsigned long state = 1;

__attribute__((noipa)) static void filter(int steps)
{
    work(&state, steps);
}

int main(int count, char **words)
{
    for (int i = 5; i < count; i++) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        if (strcmp(words[i], "pinned") ? sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){1})
                                       : sched_setaffinity(0, sizeof one, &one))
            return 77;
    }
    int steps = atoi(words[1]), calls = atoi(words[2]), sleep_us = atoi(words[3]);
    long spent = 0;
    for (int burst = atoi(words[4]); burst--;) {
        spent -= cpu_ns();
        for (int i = 0; i < calls; i++)
            filter(steps);
        spent += cpu_ns();
        usleep(sleep_us);
    }
    printf("filter %ld\n", spent);
    return 0;
}
