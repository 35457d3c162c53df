// Capturing, generic and function-pointer lambdas are functions of their own.
// The stub that converts a lambda to a function pointer is not a second call.
#include <cstdio>

static int leaf(int n)
{
    return n + 1;
}

static int with_capture()
{
    int sum = 0;
    auto add = [&sum](int n) { sum += leaf(n); };
    for (int i = 0; i < 7; i++)
        add(i);
    return sum;
}

static double with_generic()
{
    auto twice = [](auto x) { return x + x; };
    volatile int whole = 2;
    volatile double part = 0.25;
    return twice(whole) + twice(part) + twice(part);
}

static int with_pointer()
{
    int (*volatile callback)(int) = [](int n) { return leaf(n) * 2; };
    int sum = 0;
    for (int i = 0; i < 4; i++)
        sum += callback(i);
    return sum;
}

int main()
{
    std::printf("%d %g %d\n", with_capture(), with_generic(), with_pointer());
}
