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

/* A debugger may switch the counter off as it leaves, so each reading sees to that. */
EXPORTED uint32_t selprof_dwt(void)
{
    DEMCR |= TRCENA;
    if (UNLIKELY(!(DWT->control & CYCCNTENA))) {
        DWT->lock = 0xc5acce55; /* a Cortex-M7 starts locked */
        DWT->control |= CYCCNTENA;
    }
    return DWT->cycles;
}
#endif

struct systick {
    uint32_t control, reload, value;
};

enum { ENABLE = 1, COUNTFLAG = 1 << 16 };

/* Two readings may lie a whole period apart, and the flag tells that from none. But any reader
 * clears it, as some RTOSes do; so each tick also stands for a wrap, unless one has been seen. */
EXPORTED uint32_t selprof_systick(void)
{
    uint32_t left = SYSTICK->value;
    uint32_t control = SYSTICK->control;
    int32_t passed = 0;
    if (control & ENABLE) { /* until it is started, its registers hold anything */
        int32_t due = (int16_t)(state->systick_interrupts - state->systick_wraps);
        bool has_wrapped = control & COUNTFLAG || due > 0;
        if (has_wrapped)
            left = SYSTICK->value;
        uint32_t period = SYSTICK->reload + 1;
        uint32_t phase = left ? period - left : 0;
        passed = phase - state->systick_phase;
        state->systick_phase = phase;
        if (has_wrapped || passed < 0) {
            if (due < 0)
                state->flags |= SELPROF_FIRMWARE_MISSED_TICK;
            else
                state->systick_wraps++;
            passed += period;
            if (passed < 0) /* the period has been shortened */
                passed = 0;
        }
    }
    return state->systick_ticks += passed;
}
