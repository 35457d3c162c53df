// One selection line covers all instantiations or overloads of a name, and
// each is reported on its own. Instantiations used by two files are one function.
#include "vec.h"
#include <cstdio>

static int describe(int)
{
    return 1;
}
static int describe(double)
{
    return 2;
}
static int describe(const char *)
{
    return 3;
}

namespace
{
struct Money {
    int cents;
    Money operator+(Money other) const
    {
        return {cents + other.cents};
    }
    explicit operator bool() const
    {
        return cents != 0;
    }
};
} // namespace

int main()
{
    ns::Vec<int> ints;
    ns::Vec<double> reals;
    Money total = {0};
    for (int i = 0; i < 3; i++)
        ints.push(ns::larger(i, describe(i)));
    for (int i = 0; i < 5; i++)
        reals.push(ns::larger(0.5 * i, 1.0) + describe(0.5));
    fill(ints);
    for (int i = 0; i < 6; i++)
        total = total + Money{i};
    if (total)
        std::printf("%d %d %d %d\n", ints.size(), reals.size(), total.cents, describe("text"));
}
