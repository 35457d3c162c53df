/* A shared library with a constructor, a destructor and a callback. */
#include <stdio.h>

static void trace(const char *event)
{
    puts(event);
}

__attribute__((constructor)) static void library_start(void)
{
    trace("start");
}
__attribute__((destructor)) static void library_stop(void)
{
    trace("stop");
}

int combine(int a, int b)
{
    return a + b;
}

__attribute__((visibility("default"))) int each(int count, int (*visit)(int))
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum = combine(sum, visit(i));
    return sum;
}
