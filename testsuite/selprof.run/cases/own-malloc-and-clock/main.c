/* The program has a malloc and a clock_gettime of its own, with probes. The sampler starts while
   malloc's lock is held, and the runtime calls neither function. */
#include <sys/syscall.h>

#include "testsuite/programs/fixture.h"

static _Alignas(16) char heap[1 << 20];
static size_t used;
static volatile long mallocs, is_locked;

__attribute__((noinline)) static void *carve(size_t size)
{
    used += (size + 15) / 16 * 16;
    return heap + used - (size + 15) / 16 * 16;
}

__attribute__((noinline, used)) void *malloc(size_t size)
{
    MUST(!is_locked++);
    void *memory = carve(size);
    mallocs++;
    is_locked--;
    return memory;
}

__attribute__((used)) void *calloc(size_t nmemb, size_t size)
{
    void *(*volatile allocate)(size_t) = malloc;
    return allocate(nmemb * size);
}

__attribute__((used)) void free(void *ptr)
{
}

__attribute__((used)) int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    return (int)syscall(SYS_clock_gettime, clock_id, tp);
}

static void churn(void)
{
    for (int i = 0; i < HOT_CALLS; i++)
        MUST(calloc(0, 1)); // NOLINT(clang-analyzer-optin.portability.UnixAPI)
}

int main(void)
{
    churn();
    MUST(now_ms() > 0);
    MUST(mallocs == HOT_CALLS);
    return 0;
}
