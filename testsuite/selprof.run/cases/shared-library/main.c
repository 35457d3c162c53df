/* Calls go into a shared library with hidden visibility and back out through a
   callback, on one stack of callers. The library also makes calls before the
   program's constructors and after its destructors. */
#include <stdio.h>

int each(int count, int (*visit)(int));

static int visit(int n)
{
    return n * n;
}

int main(void)
{
    printf("%d\n", each(4, visit));
    printf("%d\n", each(6, visit));
    return 0;
}
