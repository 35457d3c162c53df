/* The processor's own clocks. The addresses are those of the ARMv6-M to ARMv8-M manuals. */
#include "runtime/baremetal/buffer.h"

// NOLINTBEGIN(performance-no-int-to-ptr)
#define DEMCR (*(volatile uint32_t *)0xe000edfc)
#define DWT ((volatile struct dwt *)0xe0001000)
#define SYSTICK ((volatile struct systick *)0xe000e010)
// NOLINTEND(performance-no-int-to-ptr)

#if HAS_THUMB_2
struct dwt {
    uint32_t control, cycles;
    uint32_t others[1002];
    uint32_t lock;
};

enum { TRCENA = 1 << 24, CYCCNTENA = 1 };

/* A debugger may switch the counter off as it leaves, so each reading checks. */
EXPORTED uint32_t selprof_dwt(void)
{
    if (__builtin_expect(!(DEMCR & TRCENA) || !(DWT->control & CYCCNTENA), 0)) {
        DEMCR |= TRCENA;
        DWT->lock = 0xc5acce55; /* a Cortex-M7 starts locked */
        DWT->control |= CYCCNTENA;
    }
    return DWT->cycles;
}
#endif

struct systick {
    uint32_t control, reload, value;
};

enum { COUNTFLAG = 1 << 16 };

/* Two readings may lie a whole period apart, and only the flag tells that from none. */
EXPORTED uint32_t selprof_systick(void)
{
    static struct {
        uint32_t ticks, place;
    } last;
    uint32_t period = SYSTICK->reload + 1;
    uint32_t left = SYSTICK->value;
    uint32_t passed = 0;
    if (SYSTICK->control & COUNTFLAG) {
        passed = period;
        left = SYSTICK->value;
    }
    uint32_t place = left ? period - left : 0;
    passed += place - last.place;
    last.place = place;
    /* Setting the timer up anew moves it back. */
    return last.ticks += (int32_t)passed > 0 ? passed : 0;
}
