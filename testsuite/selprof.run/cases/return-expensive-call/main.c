/* In "return expensive();" the call ends after the expression has been
   evaluated, also where the optimiser would turn it into a jump. */
#include <stdio.h>
#include <time.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

__attribute__((noinline)) static int expensive(int n)
{
    nap(40);
    return n + 1;
}

__attribute__((noinline)) static int unlisted(int n)
{
    nap(30);
    return n * 2;
}

__attribute__((noinline)) static int forwards(int n)
{
    return expensive(n);
}
__attribute__((noinline)) static int hides(int n)
{
    return unlisted(n);
}

int main(void)
{
    printf("%d\n", forwards(1));
    printf("%d\n", hides(2));
    nap(200);
    return 0;
}
