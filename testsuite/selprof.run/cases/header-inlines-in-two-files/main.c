/* static inline, always_inline and C99 inline functions from one header are
   used by two files. All copies of each add up to its source-level count. */
#include "util.h"
#include <stdio.h>

extern inline int twice(int n);

static int from_main(int n)
{
    return clamp(n) + twice(n);
}

int main(void)
{
    int sum = 0;
    for (int i = 0; i < 30; i++)
        sum += from_main(i);
    for (int i = 0; i < 12; i++)
        sum += from_other(i);
    printf("%d\n", sum);
    return 0;
}
