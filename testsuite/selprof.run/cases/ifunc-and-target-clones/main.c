/* With everything selected, an ifunc resolver runs while the program is still
   being relocated and must not crash. A target_clones function is reported
   under its source name, whichever version the processor gets. */
#include <stdio.h>

static int add_portable(int a, int b)
{
    return a + b;
}
static int (*resolve_add(void))(int, int)
{
    return add_portable;
}
int add(int a, int b) __attribute__((ifunc("resolve_add")));

#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
int sum_squares(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum = add(sum, i * i);
    return sum;
}

int main(void)
{
    for (int i = 0; i < 4; i++)
        printf("%d\n", sum_squares(5));
    return 0;
}
