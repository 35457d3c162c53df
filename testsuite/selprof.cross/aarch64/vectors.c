/* Every vector is live across a thread's first probe, which calls pthread_setspecific; and that
   spoils them all. The compiler is not told of them, so it saves none. */
#include <pthread.h>
#include <string.h>

#include "testsuite/programs/fixture.h"

#define LOW "0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15"
#define ALL LOW ", 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31"

#ifdef __ARM_FEATURE_SVE
#define TEXT(move)                                                   \
    ".irp n, " ALL "\n" move " z\\n, [%0, 2 + \\n, mul vl]\n.endr\n" \
    ".irp n, " LOW "\n" move " p\\n, [%0, \\n, mul vl]\n.endr"
#else
#define TEXT(move) ".irp n, " ALL "\n" move " q\\n, [%0, 16 * \\n]\n.endr"
#endif
#define MOVE_VECTORS(move, place) __asm__ volatile(TEXT(move) : : "r"(place) : "memory")

static _Alignas(16) unsigned char before[34 * 256], after[sizeof before], zeros[sizeof before];
static volatile int spoilt, steps;

int pthread_setspecific(pthread_key_t key, const void *pointer)
{
    (void)key, (void)pointer;
    MOVE_VECTORS("ldr", zeros);
    spoilt++;
    return 0;
}

static inline __attribute__((always_inline)) void inner(void)
{
    steps++;
}

int main(void)
{
    for (size_t i = 0; i < sizeof before; i++)
        before[i] = after[i] = i % 251 + 1;
    spoilt = 0; /* start-up calls it too */
    MOVE_VECTORS("ldr", before);
    inner();
    MOVE_VECTORS("str", after);
    MUST(spoilt);
    MUST(memcmp(before, after, sizeof before) == 0);
    return 0;
}
