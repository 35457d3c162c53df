/* Prints the instructions that a call of a tiny function takes on an emulated Cortex-M, where
 * QEMU's -icount makes each one last INSTRUCTION_NS. */
#include "board.h"

enum { CALLS = 1000, INSTRUCTION_NS = 64, WARM_CALLS = 300 };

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
SELPROF_FIRMWARE(1024, CLOCK, BOARD_HERTZ);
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
    uint32_t ns = ticks_of(CALLS) / (BOARD_HERTZ / 1000000) * 1000;
    uint32_t instructions = (ns / CALLS + INSTRUCTION_NS / 2) / INSTRUCTION_NS;
    char text[] = {(char)('0' + instructions / 100), (char)('0' + instructions / 10 % 10),
                   (char)('0' + instructions % 10), '\n'};
    board_write_uart(text, sizeof text);
#ifdef SELPROF_FIRMWARE
    selprof_write(board_write_file);
#endif
    return 0;
}
