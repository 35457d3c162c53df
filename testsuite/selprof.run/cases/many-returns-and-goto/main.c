/* Every way out of a function ends its call: early returns, returns from a
   switch or a loop, a goto ladder, and falling off the end. A backward goto
   to the first statement is not a new call. */
#include <stdio.h>

static int sum;

static int classify(int n)
{
    if (n == 0)
        return 100;
    switch (n % 5) {
    case 0:
        return 1;
    case 1:
        return 2;
    case 2:
        break;
    default:
        for (int d = 2; d < n; d++)
            if (n % d == 0)
                return d;
    }
    return -1;
}

static void release(int what)
{
    sum += what;
}

static void acquire(int n)
{
    if (n % 4 == 0)
        return;
    if (n % 4 == 1)
        goto undo_first;
    if (n % 4 == 2)
        goto undo_second;
    release(3);
undo_second:
    release(2);
undo_first:
    release(1);
}

static int halve_until_odd(int n)
{
again:
    if (n % 2 == 0) {
        n /= 2;
        goto again;
    }
    return n;
}

int main(void)
{
    for (int i = 0; i < 40; i++) {
        sum += classify(i);
        acquire(i);
        sum += halve_until_odd(8 * (i + 1));
    }
    printf("%d\n", sum);
    return 0;
}
