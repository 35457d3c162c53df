/* Selected functions between an exclusive load and its store, as CMSIS has them. */
#include "fixture.h"

SELPROF_FIRMWARE(1024, SELPROF_CLOCK(stepped_clock, 32), 1000);

static inline uint32_t load(volatile uint32_t *word)
{
    uint32_t value;
    __asm__ volatile("ldrex %0, %1" : "=r"(value) : "Q"(*word));
    return value;
}

static inline uint32_t store(volatile uint32_t *word, uint32_t value)
{
    uint32_t failed;
    __asm__ volatile("strex %0, %2, %1" : "=&r"(failed), "=Q"(*word) : "r"(value));
    return failed;
}

int main(void)
{
    static volatile uint32_t word;
    for (int i = 0; i < 10; i++)
        if (store(&word, load(&word) + 1))
            return 1;
    selprof_write(board_write_file);
    return 0;
}
