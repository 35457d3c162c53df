#include "runtime/baremetal/buffer.h"

_Static_assert(sizeof(struct selprof_firmware_path) == SELPROF_CELL, "a path is one cell");
_Static_assert(sizeof *selprof_buffer == SELPROF_LINK_UNIT, "a link is an index");

static void clear(void *memory, size_t size)
{
    for (uint32_t *word = memory; size; size -= sizeof *word)
        *word++ = 0;
}

void *selprof_allocate(size_t size)
{
    struct selprof_firmware_header *header = &state->header;
    uint32_t start = header->size;
    uint32_t end = start;
    while (end < start + size) /* a Cortex-M0 cannot divide */
        end += SELPROF_CELL;
    if (end > header->capacity)
        return NULL;
    header->size = end;
    clear((char *)selprof_buffer + start, size);
    return (char *)selprof_buffer + start;
}

static void open_profile(void)
{
    struct selprof_firmware_header *header = &state->header;
    clear(state, sizeof *state);
    header->format = SELPROF_FIRMWARE_FORMAT;
    header->capacity = selprof_firmware.buffer_size;
    header->size = (sizeof *state + SELPROF_CELL - 1) / SELPROF_CELL * SELPROF_CELL;
    header->catalog_size = catalog_end - catalog;
    header->counted_size = counted_end - counted;
    header->hertz = selprof_firmware.hertz;
    state->gate = active_exception();
    *selprof_buffer = *(const uint64_t *)SELPROF_FIRMWARE_MAGIC;
    state->reading = selprof_firmware.clock();
}

void selprof_lose_call(enum selprof_firmware_flag cause)
{
    state->header.flags |= cause;
    state->header.lost_calls += state->header.lost_calls != UINT32_MAX;
}

__attribute__((noinline)) uint32_t selprof_take_buffer(bool is_call)
{
    uint32_t mask = hold_interrupts();
    bool is_ready = state->gate == GATE_OPEN;
    if (interrupt_mask() && (is_ready || !is_open())) {
        state->gate = active_exception();
        keep_order();
        if (UNUSUAL(!is_ready))
            open_profile();
        return mask;
    }
    /* Else the firmware's clock has called a selected function, which the program did not. */
    if (is_call && state->gate != active_exception())
        selprof_lose_call(SELPROF_FIRMWARE_UNGUARDED);
    restore_interrupts(mask);
    return TAKEN;
}

__attribute__((noinline)) uint64_t port_clock(void)
{
    return read_clock();
}

EXPORTED void selprof_tick(void)
{
    uint32_t mask = selprof_take_buffer(false);
    if (mask == TAKEN)
        return;
    port_clock();
    release_buffer(mask);
}
