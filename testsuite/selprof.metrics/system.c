/* Functions whose processor time, page faults and context switches are known. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES = 1000 };

static double processor_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void spin(double ms)
{
    for (double end = processor_ms() + ms; processor_ms() < end;)
        continue;
}

static void sleep_and_spin(void)
{
    usleep(50000);
    spin(50);
}

static void touch(void)
{
    size_t size = (size_t)PAGES * PAGE;
    volatile char *pages =
        mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((char *)pages, size, MADV_NOHUGEPAGE);
    for (size_t place = 0; place < size; place += PAGE)
        pages[place] = 1;
}

static void nap(void)
{
    for (int i = 0; i < 20; i++)
        usleep(1000);
}

static void *busy_thread(void *unused)
{
    spin(30);
    pthread_exit(unused);
}

static void wait_for_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, busy_thread, NULL);
    pthread_join(thread, NULL);
}

static ucontext_t fiber, scheduler;

static void migrate(void)
{
    spin(10);
    swapcontext(&fiber, &scheduler);
    spin(10);
}

static void *resume_fiber(void *unused)
{
    spin(30);
    swapcontext(&scheduler, &fiber);
    return unused;
}

static void move_fiber(void)
{
    static char stack[1 << 18];
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &scheduler;
    makecontext(&fiber, migrate, 0);
    swapcontext(&scheduler, &fiber);
    pthread_t thread;
    pthread_create(&thread, NULL, resume_fiber, NULL);
    pthread_join(thread, NULL);
}

/* Each process spins for 10 ms after the fork, and ends within the call. */
static void fork_and_exit(void)
{
    spin(20);
    if (fork())
        wait(NULL);
    spin(10);
    exit(0);
}

int main(void)
{
    sleep_and_spin();
    touch();
    nap();
    wait_for_thread();
    move_fiber();
    fork_and_exit();
}
