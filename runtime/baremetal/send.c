/* Sending the profile. Interrupts stay on, as a UART may need them. */
#include "runtime/baremetal/buffer.h"

typedef void writer(const void *bytes, size_t size);

/* So that each record is of one instant. */
RARELY_RUN void copy_whole(void *copy, const void *record, size_t size)
{
    uint32_t mask = hold_interrupts();
    selprof_copy(copy, record, size);
    restore_interrupts(mask);
}

EXPORTED void selprof_write(writer *write)
{
    selprof_tick();
    if (!is_open())
        return;
    state->sending_task = state->task;
    keep_order();
    state->sender = active_exception() + 1;
    union {
        struct selprof_firmware_header header;
        char cell[SELPROF_CELL];
    } copy;
    for (uint32_t start = 0, size = SELPROF_CELL; start < size; start += SELPROF_CELL) {
        copy_whole(&copy, (const char *)selprof_buffer + start, SELPROF_CELL);
        if (!start) {
            copy.header.flags |= SELPROF_FIRMWARE_SENT;
            size = copy.header.size;
        }
        write(&copy, SELPROF_CELL);
    }
    write(catalog, state->header.catalog_size);
    write(counted, state->header.counted_size);
    for (const struct selprof_firmware_counted *each = (const void *)counted;
         (const char *)each < counted_end; each++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        copy_whole(&copy, (const void *)each->counter, sizeof(uint64_t));
        write(&copy, sizeof(uint64_t));
    }
    state->sender = 0;
}
