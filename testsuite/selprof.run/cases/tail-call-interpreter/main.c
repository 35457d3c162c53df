/* A threaded interpreter, whose handlers end in indirect tail calls, runs on a small stack. One
 * handler is not selected, and one runs the interpreter again from within. */
#include "testsuite/programs/fixture.h"

#include <pthread.h>

enum { ADD, FLIP, CALL, LOOP, ROUNDS = 300000 };

typedef long handler(const unsigned char *at, long sum, long rounds);
extern handler *const handlers[];

#define NEXT(at) return handlers[*(at)]((at), sum, rounds)

static volatile long steps;

__attribute__((noinline)) static void traced_step(void)
{
    steps++;
}

__attribute__((noinline)) static long run(const unsigned char *at, long sum, long rounds)
{
    NEXT(at);
}

static long op_add(const unsigned char *at, long sum, long rounds)
{
    sum += rounds;
    traced_step();
    NEXT(at + 1);
}

static long op_flip(const unsigned char *at, long sum, long rounds)
{
    sum ^= 5;
    NEXT(at + 1);
}

static long op_call(const unsigned char *at, long sum, long rounds)
{
    static const unsigned char inner[] = {FLIP, LOOP};
    sum = run(inner, sum, 0);
    traced_step();
    NEXT(at + 1);
}

static long op_loop(const unsigned char *at, long sum, long rounds)
{
    if (--rounds > 0)
        NEXT(at - 3);
    if (!rounds)
        nap(20);
    return sum;
}

handler *const handlers[] = {op_add, op_flip, op_call, op_loop};

static void *interpret(void *unused)
{
    static const unsigned char program[] = {ADD, FLIP, CALL, LOOP};
    printf("%ld\n", run(program, 0, ROUNDS));
    return unused;
}

int main(void)
{
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    MUST(pthread_create(&thread, &small, interpret, NULL) == 0);
    return pthread_join(thread, NULL);
}
