/* Sending the profile. Interrupts stay on, as a UART may need them. */
#include "runtime/baremetal/buffer.h"

typedef void writer(const void *bytes, size_t size);

/* With interrupts off, so that each record is consistent in itself. */
COLD void copy_atomically(void *copy, const void *record, size_t size)
{
    uint32_t mask = disable_interrupts();
    selprof_copy(copy, record, size);
    restore_interrupts(mask);
}

COLD void send(writer *write, const void *bytes, size_t size)
{
    state->checksum = selprof_firmware_checksum(state->checksum, bytes, size);
    write(bytes, size);
}

EXPORTED void selprof_write(writer *write)
{
    selprof_poll_clock(false);
    state->checksum = 0;
    state->sending_task = state->task;
    signal_fence();
    state->sender = active_exception() + 1;
    union {
        struct selprof_firmware_header header;
        char cell[SELPROF_CELL];
    } copy;
    for (uint32_t start = 0, size = SELPROF_CELL; start < size; start += SELPROF_CELL) {
        copy_atomically(&copy, (const char *)selprof_buffer + start, SELPROF_CELL);
        if (!start) {
            copy.header.flags |= SELPROF_FIRMWARE_SENT;
            size = copy.header.size;
        }
        send(write, &copy, SELPROF_CELL);
    }
    send(write, catalog, state->header.catalog_size);
    send(write, counted, state->header.counted_size);
    for (const struct selprof_firmware_counted *each = (const void *)counted;
         (const char *)each < counted_end; each++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        copy_atomically(&copy, (const void *)each->counter, sizeof(uint64_t));
        send(write, &copy, sizeof(uint64_t));
    }
    write(&state->checksum, sizeof state->checksum);
    state->sender = 0;
}
