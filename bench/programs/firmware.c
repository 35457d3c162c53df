/* Prints the hundredths of instructions that a call of a tiny function takes on an emulated
 * Cortex-M, where QEMU's -icount makes each one last INSTRUCTION_NS. */
#include "board.h"

#ifndef CALLS
#define CALLS 8000
#endif

enum { INSTRUCTION_NS = 64, WARM_CALLS = 3 };

#define SYST_CSR BOARD_REGISTER(0xe000e010)
#define SYST_RVR BOARD_REGISTER(0xe000e014)
#define SYST_CVR BOARD_REGISTER(0xe000e018)

/* As cheap as a hardware timer's counter can be. */
__attribute__((no_instrument_function)) static uint32_t read_timer(void)
{
    return -SYST_CVR;
}

#if __has_include(<selprof_firmware.h>)
#include <selprof_firmware.h>
#define TIMER SELPROF_CLOCK(read_timer, 24)
SELPROF_FIRMWARE(2048, CLOCK, BOARD_HERTZ);
#ifdef RING
SELPROF_TRACE(RING);
#endif
#endif

static volatile uint32_t sum;

__attribute__((noinline)) static void tiny(void)
{
    sum++;
}

static uint32_t ticks_of(int calls)
{
    uint32_t start = read_timer();
    while (calls--)
        tiny();
    return (read_timer() - start) & 0xffffff;
}

int main(void)
{
    SYST_RVR = 0xffffff;
    SYST_CSR = 5;
    ticks_of(WARM_CALLS);
    uint64_t ns = (uint64_t)ticks_of(CALLS) * 1000 / (BOARD_HERTZ / 1000000);
    uint32_t hundredths = ns * 100 / CALLS / INSTRUCTION_NS;
    for (uint32_t digit = 100000; digit; digit /= 10)
        board_write_uart(&(char){(char)('0' + hundredths / digit % 10)}, 1);
#ifdef SELPROF_FIRMWARE
    selprof_write(board_write_file);
#endif
    return 0;
}
