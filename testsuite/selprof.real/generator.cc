/* A Boost.Coroutine2 generator. It is destroyed while suspended, which unwinds its stack. */
#include <boost/coroutine2/all.hpp>

#include "testsuite/programs/fixture.h"

using numbers = boost::coroutines2::coroutine<int>;

__attribute__((noinline)) static void make_number()
{
    nap(1);
}

__attribute__((noinline)) static void use_number()
{
    nap(3);
}

static void produce(numbers::push_type &out)
{
    for (int number = 1;; number++) {
        make_number();
        out(number);
    }
}

static void consume()
{
    for (int number : numbers::pull_type(produce)) {
        use_number();
        if (number == 20)
            break;
    }
}

int main()
{
    consume();
    use_number();
}
