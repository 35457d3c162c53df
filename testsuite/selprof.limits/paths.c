/* paths DEPTH: twelve functions call each other in every order without repeats, DEPTH deep. A
 * forked child does so too. It prints the number of calls of one of the two processes. */
#include "testsuite/programs/fixture.h"

enum { WAYS = 12 };

typedef void way(unsigned visited, int depth);
static way *const ways[WAYS];
static long calls;

static void go_on(unsigned visited, int depth)
{
    for (int next = 0; depth && next < WAYS; next++) {
        if (!(visited >> next & 1))
            ways[next](visited | 1U << next, depth - 1);
    }
}

/* clang-format off */
#define ALL(X) X(a) X(b) X(c) X(d) X(e) X(f) X(g) X(h) X(i) X(j) X(k) X(l)
#define DEFINE(name) static void way_##name(unsigned visited, int depth) { calls++; go_on(visited, depth); }
#define NAME(name) way_##name,
ALL(DEFINE)
static way *const ways[WAYS] = {ALL(NAME)};
/* clang-format on */

int main(int argc, char **argv)
{
    MUST(argc == 2);
    go_on(0, 1);
    pid_t child = fork();
    go_on(0, atoi(argv[1]));
    if (child) {
        await_success(child);
        printf("%ld\n", calls);
    }
    return 0;
}
