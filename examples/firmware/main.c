/* A timer interrupt samples a sensor, and the main loop filters the samples. */
#include "board.h"

enum { SAMPLES = 1000, TAPS = 1024, READINGS = 512 };

static volatile int32_t samples[SAMPLES];
static volatile uint32_t taken;

static int32_t clamp(int32_t value)
{
    return value > 500 ? 500 : value < -500 ? -500 : value;
}

static int32_t read_sensor(void)
{
    static uint32_t noise = 1;
    int32_t sum = 0;
    for (int i = 0; i < READINGS; i++) {
        noise = noise * 1664525 + 1013904223;
        sum += (int32_t)noise >> 21;
    }
    return clamp(sum >> 4);
}

static int32_t filter(uint32_t newest)
{
    int32_t sum = 0;
    for (uint32_t tap = 0; tap < TAPS && tap <= newest; tap++)
        sum += samples[newest - tap] * (int32_t)(TAPS - tap);
    return clamp(sum >> 15);
}

static void wait_for_sample(uint32_t index)
{
    while (taken <= index)
        continue;
}

static int32_t find_peak(void)
{
    int32_t peak = 0;
    for (uint32_t index = 0; index < SAMPLES; index++) {
        wait_for_sample(index);
        int32_t value = filter(index);
        peak = value > peak ? value : peak;
    }
    return peak;
}

/* These lines are all that profiling adds. Only selprof's flags bring the header. */
#if __has_include(<selprof_firmware.h>)
#include <selprof_firmware.h>
SELPROF_FIRMWARE(1024, SELPROF_SYSTICK, BOARD_HERTZ);
#else
#define selprof_tick()
#define selprof_write(write)
#endif

void SysTick_Handler(void)
{
    selprof_tick();
    if (taken < SAMPLES) {
        samples[taken] = read_sensor();
        taken++;
    }
}

int main(void)
{
    board_start_ticks(BOARD_HERTZ / 1000);
    int32_t peak = find_peak();
    selprof_write(board_write_uart);
    return peak > 0 ? 0 : 1;
}
