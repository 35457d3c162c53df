// An exception passes a C function on its way to a handler in the direct caller.
#include <cstdio>

extern "C" int relay(void (*)());

static void fail()
{
    throw 1;
}

static void recover()
{
    std::puts("recovered");
}

static void attempt()
{
    try {
        relay(fail);
    } catch (int) {
        recover();
    }
}

int main()
{
    attempt();
    attempt();
}
