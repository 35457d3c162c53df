/* alive COUNT: that many threads, all alive at once, each call 256 functions from two callers. */
#include <pthread.h>

#include "testsuite/programs/fixture.h"

static __thread volatile int sink;
static pthread_barrier_t together;

/* clang-format off */
#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define SIXTEEN(X, n) FOUR(X, n##0) FOUR(X, n##1) FOUR(X, n##2) FOUR(X, n##3)
#define MANY(X, n) SIXTEEN(X, n##0) SIXTEEN(X, n##1) SIXTEEN(X, n##2) SIXTEEN(X, n##3)
#define ALL(X) MANY(X, a) MANY(X, b) MANY(X, c) MANY(X, d)
#define DEFINE(name) static void leaf_##name(void) { sink++; }
#define NAME(name) leaf_##name,
ALL(DEFINE)
static void (*volatile leaves[])(void) = {ALL(NAME)};
/* clang-format on */

static void call_all(void)
{
    for (size_t i = 0; i < sizeof leaves / sizeof *leaves; i++)
        leaves[i]();
}

static void second_caller(void)
{
    call_all();
}

static void *first_caller(void *unused)
{
    call_all();
    second_caller();
    pthread_barrier_wait(&together);
    return unused;
}

int main(int argc, char **argv)
{
    MUST(argc == 2);
    int count = atoi(argv[1]);
    pthread_t *threads = calloc(count, sizeof *threads);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    pthread_barrier_init(&together, NULL, count);
    for (int i = 0; i < count; i++)
        MUST(pthread_create(&threads[i], &small, first_caller, NULL) == 0);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return 0;
}
