/* Boost.Fiber sessions, which move among threads. */
#include <boost/fiber/all.hpp>
#include <thread>
#include <vector>

enum { THREADS = 3, SESSIONS = 200, REQUESTS = 200, STEPS = 100 };

static boost::fibers::mutex lock;
static boost::fibers::condition_variable all_done;
static int sessions_left = SESSIONS;

__attribute__((noinline)) static void step(volatile int &steps)
{
    steps = steps + 1;
}

static void await_request()
{
    boost::this_fiber::yield();
}

static void session()
{
    volatile int steps = 0;
    for (int request = 0; request < REQUESTS; request++) {
        await_request();
        for (int i = 0; i < STEPS; i++)
            step(steps);
    }
    std::unique_lock<boost::fibers::mutex> held(lock);
    if (--sessions_left == 0)
        all_done.notify_all();
}

static void serve(int sessions)
{
    boost::fibers::use_scheduling_algorithm<boost::fibers::algo::shared_work>();
    for (int i = 0; i < sessions; i++)
        boost::fibers::fiber(session).detach();
    std::unique_lock<boost::fibers::mutex> held(lock);
    all_done.wait(held, [] { return sessions_left == 0; });
}

int main()
{
    std::vector<std::thread> threads;
    for (int i = 1; i < THREADS; i++)
        threads.emplace_back(serve, 0);
    serve(SESSIONS);
    for (std::thread &thread : threads)
        thread.join();
}
