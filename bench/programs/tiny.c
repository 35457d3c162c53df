/* Calls one tiny function from THREADS threads, and prints the nanoseconds of a call.
 * With -DREAD_CLOCK the function reads the cycle counter twice: the floor for a clocked call.
 * With -DWITH_STORE it writes to memory.
 * With -DTINY_ELSEWHERE it is that of elsewhere.c. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_THREADS = 8 };

static long calls;

#ifdef TINY_ELSEWHERE
unsigned long tiny(unsigned long value);
#else
#ifdef __aarch64__
#define read_cycles()                                              \
    ({                                                             \
        unsigned long ticks;                                       \
        __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks)); \
        ticks;                                                     \
    })
#else
#define read_cycles __builtin_ia32_rdtsc
#endif

__attribute__((noipa)) static unsigned long tiny(unsigned long value)
{
#ifdef READ_CLOCK
    unsigned long start = read_cycles();
    __asm__ volatile("" : : "r"(read_cycles() - start));
#endif
#ifdef WITH_STORE
    static volatile unsigned long last;
    last = value;
#endif
    return value + 1;
}
#endif

static double processor_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void *call_often(void *ns)
{
    double start = processor_ns();
    for (unsigned long done = 0, wanted = calls; done < wanted;)
        done = tiny(done);
    *(double *)ns = processor_ns() - start;
    return NULL;
}

int main(int argc, char **argv)
{
    long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > MOST_THREADS) {
        fputs("usage: tiny THREADS CALLS\n", stderr);
        return 2;
    }
    calls = strtol(argv[2], NULL, 10);
    pthread_t threads[MOST_THREADS];
    double ns[MOST_THREADS];
    double sum = 0;
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, call_often, &ns[i]);
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        sum += ns[i];
    }
    printf("%.4f\n", sum / (double)(count * calls));
    return 0;
}
