/* Past a budget, a function's colder probes are calls of the runtime. They must agree with those in
 * line, keep every register, and follow the function to another thread. */
#include <cstdio>
#include <thread>
#include <ucontext.h>

#define INLINED inline __attribute__((always_inline))
#define TEN(statement)                                                                        \
    statement statement statement statement statement statement statement statement statement \
        statement
#define HUNDRED(statement) TEN(TEN(statement))

static volatile int seed = 1;
static ucontext_t fiber, outside;

__attribute__((noinline)) static int leaf(int value)
{
    if (value < 0)
        throw value;
    return value + seed;
}

static INLINED int wrapper(int value)
{
    return leaf(value);
}

static INLINED double scaled(double value)
{
    return value * 1.001;
}

__attribute__((noinline)) static void crowded()
{
    int sum = 0;
    double product = seed;
    HUNDRED(sum = wrapper(sum); product = scaled(product) + sum;)
    swapcontext(&fiber, &outside);
    for (int round = 0; round < 100000; round++)
        sum = wrapper(sum);
    try {
        TEN(sum = wrapper(sum);)
        wrapper(-sum);
    } catch (int thrown) {
        std::printf("%d %f\n", wrapper(-thrown), product);
    }
}

__attribute__((noinline)) static int unselected(int sum)
{
    HUNDRED(sum = wrapper(sum);)
    return sum;
}

int main()
{
    static char stack[1 << 18];
    getcontext(&fiber);
    fiber.uc_stack = {stack, 0, sizeof stack};
    fiber.uc_link = &outside;
    makecontext(&fiber, crowded, 0);
    swapcontext(&outside, &fiber);
    std::thread([] { swapcontext(&outside, &fiber); }).join();
    std::printf("%d\n", unselected(0));
    return 0;
}
