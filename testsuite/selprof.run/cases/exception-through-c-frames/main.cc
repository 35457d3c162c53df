/* Exceptions pass C frames and are caught in a file without probes, which then sleeps. The calls
   end at the throw, and the next one gets its true caller. */
#include "testsuite/programs/fixture.h"

extern "C" int host_bare(int (*)(int), int), host_clean(int (*)(int), int);
void catch_all(void (*attempt)(), void (*afterwards)());

static int callback(int item)
{
    if (item) {
        nap(10);
        throw item;
    }
    return 0;
}

static void recover()
{
    puts("recovered");
}

static void afterwards()
{
    nap(150);
    recover();
}

static void guard()
{
    catch_all([] { host_bare(callback, 1); }, afterwards);
    catch_all([] { host_clean(callback, 1); }, afterwards);
}

int main()
{
    guard();
}
