/* Sending the profile. Interrupts stay on, as a UART may need them. */
#include "runtime/baremetal/counters.h"
#include "runtime/baremetal/lock.h"
#include "runtime/baremetal/weak_calls.h"

#define HEADER_INDEX(field) (offsetof(struct selprof_firmware_header, field) / sizeof state->field)

struct line {
    void (*write)(const void *bytes, size_t size);
    uint32_t checksum;
};

COLD void send(struct line *line, const void *bytes, size_t size)
{
    line->checksum = selprof_firmware_checksum(line->checksum, bytes, size);
    line->write(bytes, size);
}

/* The lock fails in a fault that came within a probe, and the profile is still wanted then. */
COLD void set_sender(uint32_t sender)
{
    bool is_locked = selprof_lock(false);
    selprof_open_profile();
    state->sender = sender;
    selprof_trace_sender();
    if (is_locked)
        selprof_unlock();
}

EXPORTED void selprof_write(void (*write)(const void *bytes, size_t size))
{
    for (int tries = MOST_COST_SAMPLES; --tries && lacks_cost_samples();)
        selprof_poll_clock();
    set_sender(active_exception() + 1);
    for (const struct selprof_firmware_counted *each = state->counted; each < state->counted_end;
         each++) {
        uint32_t mask = disable_interrupts();
        if (!is_standby(each))
            selprof_set_credit(counter_of(each), 0);
        restore_interrupts(mask);
    }
    struct line line = {write, 0};
    uint64_t copy[SELPROF_CELL / sizeof(uint64_t)];
    for (uint32_t start = 0, size = SELPROF_CELL; start < size; start += SELPROF_CELL) {
        selprof_copy(copy, (const char *)selprof_buffer + start, SELPROF_CELL);
        if (!start) {
            ((uint8_t *)copy)[HEADER_INDEX(flags)] += SELPROF_FIRMWARE_SENT;
            size = ((uint32_t *)copy)[HEADER_INDEX(size)];
        }
        send(&line, copy, SELPROF_CELL);
    }
    send(&line, state->catalog, selprof_catalog_size(state));
    send(&line, state->counted, (const char *)state->counted_end - (const char *)state->counted);
    for (const struct selprof_firmware_counted *each = state->counted; each < state->counted_end;
         each++) {
        selprof_copy(copy, counter_of(each), sizeof(uint64_t));
        send(&line, copy, sizeof(uint64_t));
    }
    write(&line.checksum, sizeof line.checksum);
    set_sender(0);
}
