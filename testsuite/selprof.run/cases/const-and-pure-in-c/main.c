/* Outside loops, cheap calls of const and pure functions are neither merged nor dropped: also where
   the definition comes last, and through an unselected function that is declared const. */
#include <stdio.h>

int late(int value) __attribute__((const));

__attribute__((const, noinline)) static int twice(int value)
{
    return value * 2;
}

__attribute__((pure, noinline)) int first(const char *text)
{
    return text[0];
}

__attribute__((const, noinline)) static int unselected(int value)
{
    return twice(value) + 1;
}

int main(int argc, char **argv)
{
    int sum = twice(argc) + twice(argc);
    sum += late(argc);
    sum += late(argc);
    sum += unselected(argc);
    sum += unselected(argc);
    sum += first(argv[0]) - first(argv[0]); // NOLINT(misc-redundant-expression)
    int unused = late(argc);                // NOLINT(clang-analyzer-deadcode.DeadStores)
    (void)unused;
    printf("%d\n", sum);
    return 0;
}

int late(int value)
{
    return value + 5;
}
