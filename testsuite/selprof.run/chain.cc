/* Each coroutine awaits the next, a million deep. Without tail calls the stack would overflow. */
#include <coroutine>

struct task {
    struct promise_type;
    using handle = std::coroutine_handle<promise_type>;

    struct resume_waiter : std::suspend_always {
        std::coroutine_handle<> await_suspend(handle finished) noexcept
        {
            return finished.promise().waiter;
        }
    };

    struct promise_type {
        std::coroutine_handle<> waiter = std::noop_coroutine();

        task get_return_object()
        {
            return {handle::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        resume_waiter final_suspend() noexcept
        {
            return {};
        }
        void unhandled_exception()
        {
        }
        void return_void()
        {
        }
    };

    bool await_ready()
    {
        return false;
    }
    handle await_suspend(std::coroutine_handle<> waiter)
    {
        own.promise().waiter = waiter;
        return own;
    }
    void await_resume()
    {
        own.destroy();
    }

    handle own;
};

static int finished;

static task link(int depth)
{
    if (depth)
        co_await link(depth - 1);
    finished++;
}

int main()
{
    link(1000000).own.resume();
    return finished != 1000001;
}
