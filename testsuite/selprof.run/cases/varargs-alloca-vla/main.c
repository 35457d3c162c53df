/* Probes leave variable arguments intact, and a stack pointer that is moved
   by alloca or a variable-length array does not confuse callers. */
#include <alloca.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static double sum_list(int pairs, va_list args)
{
    double sum = 0;
    while (pairs-- > 0) {
        int weight = va_arg(args, int);
        sum += weight * va_arg(args, double);
    }
    return sum;
}

static double weighted(int pairs, ...)
{
    va_list args;
    va_start(args, pairs);
    double sum = sum_list(pairs, args);
    va_end(args);
    return sum;
}

static int fill(char *buffer, int size)
{
    memset(buffer, 1, size);
    return buffer[size - 1];
}

static int with_alloca(int size)
{
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += fill(alloca(size), size);
    return sum;
}

static int with_vla(int size)
{
    for (;; size /= 2) {
        char buffer[size];
        int last = fill(buffer, size);
        if (size == 256)
            return last + with_alloca(size);
    }
}

int main(void)
{
    for (int i = 0; i < 4; i++) {
        printf("%.2f\n",
               weighted(9, i, 0.5, 2, 1.5, 3, 2.5, 4, 3.5, 5, 4.5, 6, 5.5, 7, 6.5, 8, 7.5, 9, 8.5));
        printf("%d\n", with_vla(4096));
    }
    return 0;
}
