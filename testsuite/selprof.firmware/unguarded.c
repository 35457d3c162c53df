/* Selected functions where interrupts cannot be held off, and in the runtime's own callbacks. */
#include "fixture.h"

static volatile int wants_nmi;

static void shared(void)
{
    spend(1);
}

static uint32_t selected_clock(void)
{
    if (wants_nmi) {
        wants_nmi = 0;
        ICSR = PEND_NMI;
        await_exception();
    }
    return milliseconds;
}

SELPROF_FIRMWARE(2048, SELPROF_CLOCK(selected_clock, 32), 1000);

void NMI_Handler(void)
{
    shared();
}

static void selected_write(const void *bytes, size_t size)
{
    shared();
    board_write_uart(bytes, size);
}

UNSELECTED void drop_privilege(void)
{
    __asm__ volatile("msr control, %0\n\tisb" : : "r"(1));
}

int main(void)
{
#ifdef NEVER_PRIVILEGED
    drop_privilege();
#endif
    shared();
    board_write_uart("booted\n", 7);
    selprof_write(selected_write);
#ifdef NMI
    wants_nmi = 1;
#endif
    shared();
#ifdef UNPRIVILEGED
    drop_privilege();
    shared();
#endif
    selprof_write(selected_write);
    board_write_uart("done\n", 5);
    return 0;
}
