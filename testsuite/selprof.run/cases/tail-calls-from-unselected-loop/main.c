/* A re-entered function ends in a tail call, but returns into an unselected loop that goes on
 * calling. It must keep its frame, or those later calls would get the wrong caller. */
#include <stdio.h>

static volatile int calls;

void visit(int depth);
void (*volatile visitor)(int) = visit;

__attribute__((noinline)) void after(void)
{
    calls++;
}

__attribute__((noinline)) void each_child(int depth)
{
    for (int child = 0; child < 3; child++) {
        visitor(depth);
        after();
    }
}

__attribute__((noinline)) void leave(int depth)
{
    each_child(depth - 1);
}

void (*volatile leaver)(int) = leave;

void visit(int depth)
{
    if (depth)
        leaver(depth);
}

int main(void)
{
    visitor(6);
    printf("%d\n", calls);
    return 0;
}
