/* Threads, signals, exceptions and forks, in rounds until standard input ends. Every round must
 * compute what the first did. */
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <poll.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

static std::atomic<bool> is_over;
static std::atomic<long> wrong, rounds;

static inline unsigned mix(unsigned value)
{
    return value * 2654435761U + (value >> 13);
}

__attribute__((noinline)) static unsigned leaf(unsigned value)
{
    for (unsigned i = 0; i < value % 8; i++)
        value = mix(value);
    return mix(value);
}

__attribute__((noinline)) static unsigned recurse(unsigned value, unsigned depth)
{
    return depth ? recurse(leaf(value), depth - 1) ^ mix(value) : value;
}

__attribute__((noinline)) static unsigned thrower(unsigned value)
{
    if (value % 16 == 0)
        throw value;
    return leaf(value);
}

__attribute__((noinline)) static unsigned middle(unsigned value)
{
    return mix(thrower(recurse(value, value % 5)));
}

__attribute__((noinline)) static unsigned catcher(unsigned value)
{
    try {
        return middle(value);
    } catch (unsigned thrown) {
        return leaf(thrown + 1);
    }
}

__attribute__((noinline)) static unsigned one_round()
{
    unsigned value = 1;
    for (unsigned i = 0; i < 200; i++)
        value = catcher(value + i);
    return value;
}

static unsigned expected, expected_in_handler;

static void on_timer(int)
{
    wrong += recurse(7, 3) != expected_in_handler;
}

static void work()
{
    for (; !is_over; rounds++) {
        wrong += one_round() != expected;
        usleep(200);
    }
}

/* The child throws nothing: another thread may have held the unwinder's lock. */
static void fork_once()
{
    pid_t child = fork();
    if (!child)
        _exit(recurse(7, 3) != expected_in_handler);
    int status = -1;
    while (waitpid(child, &status, 0) < 0)
        continue;
    wrong += status != 0;
}

int main()
{
    expected = one_round();
    expected_in_handler = recurse(7, 3);
    signal(SIGALRM, on_timer);
    const itimerval often = {{0, 500}, {0, 500}};
    setitimer(ITIMER_REAL, &often, nullptr);
    std::vector<std::thread> threads(3);
    for (std::thread &thread : threads)
        thread = std::thread(work);
    printf("%u\n", expected);
    fflush(stdout);
    for (pollfd input = {0, POLLIN, 0}; poll(&input, 1, 0) <= 0; usleep(2000))
        fork_once();
    is_over = true;
    for (std::thread &thread : threads)
        thread.join();
    printf("%ld wrong\n%ld\n", wrong.load(), rounds.load() + 1);
}
