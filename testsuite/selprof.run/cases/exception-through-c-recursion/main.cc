/* An exception passes more frames of a C recursion than that has call paths. It must end none of
 * the calls around the recursion. */
#include "testsuite/programs/fixture.h"

extern "C" void dive(int depth);

extern "C" void fail()
{
    throw 1;
}

__attribute__((noinline)) static void recover()
{
    nap(20);
}

__attribute__((noinline)) static void attempt()
{
    try {
        dive(6);
    } catch (int) {
        recover();
    }
}

int main()
{
    attempt();
    puts("recovered");
}
