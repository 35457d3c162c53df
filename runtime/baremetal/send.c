/* Sending the profile. Interrupts stay on, as a UART may need them; each cell is of one instant. */
#include "runtime/baremetal/buffer.h"
#include "runtime/memory.h"

EXPORTED void selprof_write(void (*write)(const void *bytes, size_t size))
{
    selprof_tick();
    if (!is_open())
        return;
    state->sending_task = state->task;
    keep_order();
    state->sender = active_exception() + 1;
    for (uint32_t start = 0, size = SELPROF_CELL; start < size; start += SELPROF_CELL) {
        union {
            struct selprof_firmware_header header;
            char bytes[SELPROF_CELL];
        } cell;
        uint32_t mask = hold_interrupts();
        selprof_copy(&cell, (const char *)selprof_buffer + start, SELPROF_CELL);
        restore_interrupts(mask);
        if (!start) {
            cell.header.flags |= SELPROF_FIRMWARE_SENT;
            size = cell.header.size;
        }
        write(&cell, SELPROF_CELL);
    }
    if (state->header.catalog_size)
        write(__start_selprof_catalog, state->header.catalog_size);
    state->sender = 0;
}
