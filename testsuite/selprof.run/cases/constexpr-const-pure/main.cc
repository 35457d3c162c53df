// Selected constexpr functions still work at compile time and count only their
// run-time calls. Every const or pure call here has a fresh argument and a
// result that is used, so its body must run.
#include <cstdio>

constexpr int triangle(int n)
{
    return n == 0 ? 0 : n + triangle(n - 1);
}
consteval int cube(int n)
{
    return n * n * n;
}

static_assert(triangle(10) == 55);
constexpr int table_size = triangle(4);
static int table[table_size] = {cube(2), cube(3)};

__attribute__((const)) static int scramble(int n)
{
    return n * 7 % table_size;
}
__attribute__((pure)) static int fetch(int n)
{
    return table[scramble(n)];
}

int main()
{
    volatile int input = 5;
    std::printf("%d\n", triangle(input));
    for (int i = 0; i < 8; i++) {
        input = i;
        std::printf("%d\n", fetch(input));
    }
}
