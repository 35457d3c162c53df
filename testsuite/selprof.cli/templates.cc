// For the page: instances and overloads, hot and short calls, waits, values and a parallel region.
#include <map>
#include <string>
#include <unistd.h>
#include <vector>

static volatile long sink;

namespace store
{
namespace
{
struct lexer {
    __attribute__((noinline)) static void get()
    {
        sink = sink + 1;
    }
    __attribute__((noinline)) static void get_all(int count)
    {
        for (int index = 0; index < count; index++)
            get();
    }
};
} // namespace

template <class Items> struct Shelf {
    __attribute__((noinline)) void fill(int count)
    {
        lexer::get_all(count);
    }
};

struct Money {
    __attribute__((noinline)) long operator*(int factor) const
    {
        return sink * factor;
    }
    __attribute__((noinline)) long operator+(int more) const
    {
        return sink + more;
    }
};

__attribute__((noinline)) void put(const std::map<std::string, int> &shelf, long amount)
{
    sink = static_cast<long>(shelf.size()) + amount;
}

__attribute__((noinline)) void put(const std::map<std::string, int> &shelf, const char *text)
{
    sink = static_cast<long>(shelf.size()) + *text;
}
} // namespace store

__attribute__((noinline)) static void doze(int milliseconds)
{
    usleep(1000 * milliseconds);
}

__attribute__((noinline)) static void serve(const char *request)
{
    doze(*request == '<' ? 4 : 1);
}

__attribute__((noinline)) static long descend(int depth)
{
    return depth ? descend(depth - 1) + sink : 0;
}

static void sweep()
{
#pragma omp parallel num_threads(2)
    store::lexer::get_all(500000);
}

int main()
{
    store::Shelf<std::vector<int>>().fill(3000000);
    store::Shelf<std::vector<std::string>>().fill(1000000);
    store::Shelf<store::lexer>().fill(1000);
    store::put({}, store::Money() * 2 + (store::Money() + 1));
    store::put({}, "text");
    for (const char *request : {"<img src=x>", "get", "get"})
        serve(request); // </script><b>
    [](int depth) { sink = descend(depth); }(20);
    sweep();
}
