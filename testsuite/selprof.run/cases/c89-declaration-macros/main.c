/* Strict C89, where macros write declarations, returns and whole functions,
   and an old-style definition is used. Initialisers are part of the call. */
#include <stdio.h>

#define LOCALS(n)        \
    int total = seed(n); \
    int i
#define RETURN_IF(cond, value) \
    do {                       \
        if (cond)              \
            return (value);    \
    } while (0)
#define DEFINE_SCALE(k)         \
    static int scale_##k(int n) \
    {                           \
        return n * k;           \
    }

DEFINE_SCALE(2)
DEFINE_SCALE(3)

static int seed(int n)
{
    return n % 7;
}

static int accumulate(int n)
{
    LOCALS(n);
    RETURN_IF(n % 2, scale_2(total));
    for (i = 0; i < 3; i++)
        total += scale_3(i);
    return total;
}

static int old_style(a, b)
int a;
char b;
{
    return accumulate(a) + b;
}

int main(void)
{
    int i, sum = 0;
    for (i = 0; i < 10; i++)
        sum += old_style(i, 1);
    printf("%d\n", sum);
    return 0;
}
