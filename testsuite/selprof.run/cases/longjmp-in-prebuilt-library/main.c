/* Both setjmp and longjmp are inside a library built without probes, as with
   a scripting engine. The selected callbacks it abandons end at the jump. */
#include "engine.h"
#include <stdio.h>
#include <time.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static void check_arguments(void)
{
    nap(20);
    engine_raise();
}

static void callback(void)
{
    check_arguments();
}
static void report(int failed)
{
    printf("failed: %d\n", failed);
}

int main(void)
{
    int failed = engine_call(callback);
    nap(200);
    report(failed);
    return 0;
}
