/* One coroutine throws to its resumer, and one is destroyed while suspended. Neither takes time
   while it is suspended. */
#include <coroutine>

#include "testsuite/programs/fixture.h"

struct task {
    struct promise_type {
        task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_never initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        void unhandled_exception()
        {
            throw;
        }
        void return_void()
        {
        }
    };
    std::coroutine_handle<> handle;
};

static void release()
{
    puts("released");
}

struct resource {
    ~resource()
    {
        release();
    }
};

static void check(int turn)
{
    if (turn == 2)
        throw turn;
}

static task produce()
{
    resource held;
    for (int turn = 0;; turn++) {
        check(turn);
        co_await std::suspend_always{};
    }
}

static void drive()
{
    task thrower = produce();
    task dropped = produce(); // NOLINT(clang-analyzer-deadcode.DeadStores)
    nap(150);
    try {
        for (;;)
            thrower.handle.resume();
    } catch (int) {
        check(0);
    }
    thrower.handle.destroy();
    dropped.handle.destroy();
    check(0);
}

int main() // NOLINT(bugprone-exception-escape)
{
    drive();
}
