/* A hundred threads at once each make calls between all pairs of 32 functions, on ever new paths.
 */
#include <pthread.h>

#include "testsuite/programs/fixture.h"

enum { THREADS = 100, WAYS = 32 };

typedef void way(unsigned route, int depth);
static way *const ways[WAYS];
static pthread_barrier_t together;

static void go_on(unsigned route, int depth)
{
    if (depth)
        ways[route % WAYS](route / WAYS, depth - 1);
}

/* clang-format off */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define ALL(X) EIGHT(X, a) EIGHT(X, b) EIGHT(X, c) EIGHT(X, d)
#define DEFINE(name) static void way_##name(unsigned route, int depth) { go_on(route, depth); }
#define NAME(name) way_##name,
ALL(DEFINE)
static way *const ways[WAYS] = {ALL(NAME)};
/* clang-format on */

static void *walk(void *unused)
{
    (void)unused;
    for (int depth = 1; depth <= 3; depth++) {
        for (unsigned route = 0; route < 1U << 5 * depth; route++)
            go_on(route, depth);
        pthread_barrier_wait(&together);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&together, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        MUST(pthread_create(&threads[i], NULL, walk, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
