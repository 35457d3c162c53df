// An exception thrown by the standard library leaves two selected calls that
// have no cleanups of their own. The unselected catcher then sleeps, and that
// time is not theirs.
#include <cstdio>
#include <stdexcept>
#include <time.h>
#include <vector>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static int lookup(const std::vector<int> &table, int index)
{
    nap(20);
    return table.at(index);
}

static int query(const std::vector<int> &table)
{
    return lookup(table, 7) + 1;
}
static void recover()
{
    std::puts("recovered");
}

static void catcher()
{
    std::vector<int> table(3);
    try {
        std::printf("%d\n", query(table));
    } catch (const std::out_of_range &) {
        nap(200);
        recover();
    }
}

int main()
{
    catcher();
}
