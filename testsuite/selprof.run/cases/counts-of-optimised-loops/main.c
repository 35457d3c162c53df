/* Loops that GCC vectorises, unrolls, replaces or leaves early, with calls in every round and in
 * some. Counts and callers are those of the source. */
#include <stdio.h>

enum { SIZE = 1000, SIDE = 10 };

static int from[SIZE], to[SIZE];
static volatile int size = SIZE, side = SIDE;

static inline int get(const int *cells, int index)
{
    return cells[index];
}

static inline void put(int *cells, int index, int value)
{
    cells[index] = value;
}

static inline int rarely(int value)
{
    return value - 1;
}

static inline int clamp(int value)
{
    return value >= 900 ? rarely(value) : value;
}

static inline int named_scale(int value)
{
    return value * 3;
}

static inline unsigned named_mix(unsigned hash, int value)
{
    return (hash ^ hash >> 7) * 31 + value;
}

static inline int kernel(int index)
{
    return get(from, index) + get(to, index);
}

__attribute__((noinline)) void clear(int *cells, int count)
{
    for (int i = 0; i < count; i++)
        put(cells, i, 0);
}

__attribute__((noinline)) void copy(int *target, const int *source, int count)
{
    for (int i = 0; i < count; i++)
        put(target, i, get(source, i) + 1);
}

__attribute__((noinline)) void clamp_all(int count)
{
    for (int i = 0; i < count; i++)
        put(to, i, clamp(get(from, i)));
}

__attribute__((noinline)) void scale_all(int count)
{
    for (int i = 0; i < count; i++)
        put(to, i, named_scale(get(from, i)));
}

__attribute__((noinline)) unsigned hash_all(int count)
{
    unsigned hash = 0;
    for (int i = 0; i < count; i++)
        hash = named_mix(hash, to[i]);
    return hash;
}

__attribute__((noinline)) void unselected_host(int count)
{
    for (int i = 0; i < count; i++)
        put(to, i, kernel(i));
}

__attribute__((noinline)) void multiply(int count)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            for (int k = 0; k < count; k++)
                put(to, i * SIDE + j, to[i * SIDE + j] + get(from, k * SIDE + j));
}

__attribute__((noinline)) int find(int wanted, int count)
{
    for (int row = 0; row < count; row++)
        for (int column = 0; column < count * count; column++)
            if (get(from, row * SIDE * SIDE + column) == wanted)
                return row;
    return -1;
}

__attribute__((noinline)) int unrolled(int count)
{
    int sum = 0;
    for (int i = 0; i < count; i += 4)
        for (int j = 0; j < 4; j++)
            sum += get(to, i + j) * j;
    return sum;
}

int main(void)
{
    for (int i = 0; i < SIZE; i++)
        from[i] = i;
    clear(to, size);
    clear(to, size - SIZE);
    copy(to, from, size);
    clamp_all(size);
    scale_all(size);
    unselected_host(size);
    multiply(side);
    int row = find(539, side);
    int sum = unrolled(size);
    printf("%d %d %u\n", row, sum, hash_all(size));
    return 0;
}
