/* The clock's rate, with mocks of the cycle counter and of the kernel's clock. */
#include "runtime/linux/system.h"

#include <assert.h>

static uint64_t cycles = 1000, kernel_ns = 1000;

#define port_clock() cycles
#include "runtime/linux/clock.c" // NOLINT(bugprone-suspicious-include)

long selprof_ask_kernel(long number, long a, long b, long c, long d, long e, long f)
{
    (void)a, (void)c, (void)d, (void)e, (void)f;
    assert(number == SYS_clock_gettime);
    *(struct timespec *)at_address(b) =
        (struct timespec){(time_t)(kernel_ns / BILLION), (long)(kernel_ns % BILLION)};
    return 0;
}

static struct selprof_header header;

/* Gives the cycles in a nanosecond. */
static double pass(uint64_t ns, uint64_t more_cycles)
{
    kernel_ns += ns;
    cycles += more_cycles;
    selprof_update_clock_rate(&header);
    return (double)(1 << SELPROF_FRACTION_BITS) / (double)header.ns_per_tick;
}

int main(void)
{
    last_reading = selprof_read_clocks();
    assert(pass(100000, 300300) > 3.002); /* the first rate is a little off */
    double rate = pass(BILLION, 3 * BILLION);
    assert(rate > 2.9999 && rate < 3.0001);
    assert(pass(BILLION, 3600 * BILLION) == rate); /* the counter runs on while suspended */
    assert(pass(BILLION, 1000 - cycles) == rate);  /* or starts again */
    assert(pass(BILLION, 3 * BILLION - 100000) < rate);
    return 0;
}
