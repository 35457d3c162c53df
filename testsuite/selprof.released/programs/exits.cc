/* Calls that an exception or a jump ends, a coroutine, and two functions without selprof's probes.
 */
#include "testsuite/programs/fixture.h"

#include <coroutine>
#include <csetjmp>

static jmp_buf landing;

namespace shop
{

struct Till {
    template <typename Amount> void charge(Amount amount)
    {
        nap(1);
        if (amount < 0)
            throw amount;
    }
};

} // namespace shop

static void descend(int depth)
{
    nap(1);
    if (depth)
        descend(depth - 1);
    else
        longjmp(landing, 1);
}

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
        }
    };
    std::coroutine_handle<> handle;
};

static Task restock()
{
    nap(1);
    co_await std::suspend_always{};
    nap(2);
}

extern "C" void start_probe()
{
}
extern "C" void end_probe()
{
}

static void with_own_probes()
{
}

__attribute__((no_instrument_function)) static void skipped()
{
}

int main()
{
    for (int amount = -2; amount < 3; amount++) {
        try {
            shop::Till().charge(amount);
        } catch (int) {
        }
    }
    if (!setjmp(landing))
        descend(3);
    Task task = restock();
    while (!task.handle.done())
        task.handle.resume();
    task.handle.destroy();
    with_own_probes();
    skipped();
    return 0;
}
