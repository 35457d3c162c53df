#include <compare>

static volatile int copies;

struct Part {
    int value;
    explicit Part(int value) : value(value)
    {
    }
    Part(const Part &other) : value(other.value)
    {
        copies = copies + 1;
    }
    auto operator<=>(const Part &) const = default;
};

struct Whole {
    Part part;
    auto operator<=>(const Whole &) const = default;
};

int main(int argc, char **)
{
    Whole first{Part(argc)};
    int equal = 0;
    for (int round = 0; round < 3; round++) {
        Whole copy = first; // NOLINT(performance-unnecessary-copy-initialization)
        equal += copy == first;
    }
    return equal != 3;
}
