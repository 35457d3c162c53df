/* Unprivileged code under an MPU that leaves it only flash and its stack. */
#include "fixture.h"

SELPROF_FIRMWARE(2048, SELPROF_CLOCK(stepped_clock, 32), 1000);
SELPROF_TRACE(64);

#define MPU_CONTROL BOARD_REGISTER(0xe000ed94)
#define MPU_BASE BOARD_REGISTER(0xe000ed9c)
#define MPU_ATTRIBUTES BOARD_REGISTER(0xe000eda0)

UNSELECTED void allow(uint32_t region, uint32_t base, uint32_t log_size)
{
    enum { VALID = 16, FULL_ACCESS = 3 << 24, ENABLE = 1 };
    MPU_BASE = base | VALID | region;
    MPU_ATTRIBUTES = FULL_ACCESS | (log_size - 1) << 1 | ENABLE;
}

__attribute__((noipa)) static int leaf(int value)
{
    return value + 1;
}

__attribute__((noipa)) static int chain(int depth, int value)
{
    return depth ? chain(depth - 1, leaf(value)) : leaf(value);
}

void pass(void)
{
}

/* Its entry is privileged, and its exit is not. */
static void drop_privilege(void)
{
    __asm__ volatile("msr control, %0\n\tisb" : : "r"(1) : "memory");
}

void SVC_Handler(void)
{
    selprof_write(board_write_file);
    board_exit(0);
}

int main(void)
{
    enum { ON_WITH_DEFAULTS_FOR_PRIVILEGED = 5 };
    allow(0, 0, 18);
    allow(1, 0x20003000, 12);
    MPU_CONTROL = ON_WITH_DEFAULTS_FOR_PRIVILEGED;
    leaf(0);
    drop_privilege();
    if (chain(5, 0) == 6)
        __asm__ volatile("svc 0");
    __builtin_trap();
}
