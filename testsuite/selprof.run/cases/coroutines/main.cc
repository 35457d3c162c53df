// A selected coroutine is called once however often it is resumed, and is
// nobody's caller while suspended. Calls made by an unselected coroutine
// belong to the function that resumed it.
#include <coroutine>
#include <cstdio>

struct Generator {
    struct promise_type {
        int value = 0;
        Generator get_return_object()
        {
            return {Handle::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        std::suspend_always yield_value(int n)
        {
            value = n;
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
        }
    };
    using Handle = std::coroutine_handle<promise_type>;
    Handle handle;
};

static int square(int n)
{
    return n * n;
}
static int negate(int n)
{
    return -n;
}

static Generator squares(int count)
{
    for (int i = 0; i < count; i++)
        co_yield square(i);
}

static Generator negatives(int count)
{
    for (int i = 0; i < count; i++)
        co_yield negate(i);
}

static void show(int n)
{
    std::printf("%d\n", n);
}

static void consume(Generator generator, int limit)
{
    for (int i = 0; i < limit; i++) {
        generator.handle.resume();
        if (generator.handle.done())
            break;
        show(generator.handle.promise().value);
    }
    generator.handle.destroy();
}

int main()
{
    consume(squares(5), 100);
    consume(squares(5), 2);
    consume(negatives(3), 100);
}
