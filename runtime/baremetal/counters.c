#include "runtime/baremetal/counters.h"

#include "runtime/baremetal/lock.h"

/* So the runtime sees the clock now and then, even with only `count` probes. */
enum { CREDIT = 255 << 7 };

SHARED void selprof_set_credit(uint64_t *counter, uint32_t credit)
{
    int32_t change = credit - (uint16_t)*counter;
    *counter += change * ((1 << SELPROF_CREDIT_BITS) + 1);
}

/* The task that sends the profile gets no credit, so that its callback's calls come here. */
COLD void count_slowly(uint64_t *counter)
{
    if (!selprof_lock(true))
        return;
    selprof_add(counter, 1 << SELPROF_CREDIT_BITS);
    if (state->sender <= 0)
        selprof_set_credit(counter, CREDIT);
    selprof_finish();
}

EXPORTED void SELPROF_SYMBOL(firmware_count)(uint64_t *counter)
{
    if (UNLIKELY(!is_privileged()))
        return;
    uint32_t mask = disable_interrupts();
    uint32_t credit = *(uint16_t *)counter;
    if (credit)
        *(uint16_t *)counter = credit - 1;
    restore_interrupts(mask);
    if (UNLIKELY(!credit))
        count_slowly(counter);
}

EXPORTED void SELPROF_SYMBOL(firmware_add)(uint64_t *counter, uint64_t calls)
{
    if (!is_privileged())
        return;
    if (!is_open())
        selprof_poll_clock();
    uint32_t mask = disable_interrupts();
    if (!is_sender())
        *counter += calls << SELPROF_CREDIT_BITS;
    restore_interrupts(mask);
}
