/* Duktape seeds its hashes and its sorts from the address of its first allocation and from the
 * time. This fixes both, so that two builds make the same calls. Link with
 * -Wl,--wrap=malloc,--wrap=free. */
#include <stddef.h>
#include <sys/mman.h>
#include <sys/time.h>

void *__real_malloc(size_t size);
void __real_free(void *memory);

static void *first;

void *__wrap_malloc(size_t size)
{
    if (first)
        return __real_malloc(size);
    return first = mmap((void *)0x10000000000, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void __wrap_free(void *memory)
{
    if (memory != first)
        __real_free(memory);
}

int gettimeofday(struct timeval *tv, void *tz)
{
    (void)tz;
    *tv = (struct timeval){.tv_sec = 1};
    return 0;
}
