/* Calls of const and pure functions are neither merged, hoisted nor dropped: also where the
   definition comes last, and through an unselected function that is declared const. */
#include <stdio.h>

int late(int value) __attribute__((const));

__attribute__((const, noinline)) static int twice(int value)
{
    return value * 2;
}

__attribute__((pure, noinline)) int length(const char *text)
{
    int count = 0;
    while (text[count])
        count++;
    return count;
}

__attribute__((const, noinline)) static int unselected(int value)
{
    return twice(value) + 1;
}

int main(int argc, char **argv)
{
    (void)argv;
    int sum = twice(argc) + twice(argc);
    sum += late(argc);
    sum += late(argc);
    for (int i = 0; i < length("seven!!"); i++)
        sum += unselected(argc);
    int unused = late(argc); // NOLINT(clang-analyzer-deadcode.DeadStores)
    (void)unused;
    printf("%d\n", sum);
    return 0;
}

int late(int value)
{
    return value + 5;
}
