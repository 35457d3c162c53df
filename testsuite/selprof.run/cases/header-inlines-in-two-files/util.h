#ifndef UTIL_H
#define UTIL_H

static inline __attribute__((always_inline)) int smaller(int a, int b)
{
    return a < b ? a : b;
}

static inline int clamp(int n)
{
    return n < 5 ? 5 : smaller(n, 20);
}

inline int twice(int n)
{
    return 2 * n;
}

int from_other(int n);

#endif
