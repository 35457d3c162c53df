/* Before the runtime starts, this takes all of a 32-bit address space but 256 MiB of its upper
 * half.
 */
#include <stdint.h>
#include <sys/mman.h>

#include "testsuite/programs/fixture.h"

static volatile long steps;

static void step(void)
{
    steps++;
}

static void crowd(void)
{
    enum {
        HOLE = 256 << 20,
        PIECE = 16 << 20,
        FLAGS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
    };
    void *hole = mmap((void *)0x90000000U, HOLE, PROT_NONE, FLAGS, -1, 0);
    MUST(hole == (void *)0x90000000U);
    while (mmap(NULL, PIECE, PROT_NONE, FLAGS, -1, 0) != MAP_FAILED)
        continue;
    munmap(hole, HOLE);
}

__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = crowd;

int main(void)
{
    pid_t child = fork();
    for (int i = 0; i < 1000; i++)
        step();
    if (child)
        await_success(child);
    return 0;
}
