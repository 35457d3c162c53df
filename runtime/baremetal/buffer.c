#include "runtime/baremetal/buffer.h"

_Static_assert(sizeof(struct selprof_firmware_path) == SELPROF_CELL, "a path is one cell");
_Static_assert(sizeof *selprof_buffer == SELPROF_LINK_UNIT, "a link is an index");

/* It has neither wchar_t nor enums in its interface, so it links with any size of them. */
__asm__(".eabi_attribute Tag_ABI_PCS_wchar_t, 0\n\t.eabi_attribute Tag_ABI_enum_size, 0");

COLD void clear(void *memory, size_t size)
{
    for (uint32_t *word = memory; size; size -= sizeof *word)
        *word++ = 0;
}

void selprof_copy(void *to, const void *from, size_t size)
{
    while (size) {
        size -= sizeof(uint32_t);
        *(uint32_t *)((char *)to + size) = *(const uint32_t *)((const char *)from + size);
    }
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
    state->lock = LOCK_NEW;
    *selprof_buffer = *(const uint64_t *)SELPROF_FIRMWARE_MAGIC;
}

void selprof_drop_call(enum selprof_firmware_flag cause)
{
    state->header.flags |= cause;
    state->header.lost_calls += state->header.lost_calls != UINT32_MAX;
}

__attribute__((noinline)) uint32_t selprof_lock_buffer(bool is_call)
{
    uint32_t mask = disable_interrupts();
    /* The firmware's clock may need its variables, and the start-up code sets this with them. */
    static volatile uint32_t has_data = LOCK_FREE;
    if (UNLIKELY(state->lock != LOCK_FREE && !is_open() && has_data == LOCK_FREE))
        open_profile();
    uint32_t lock = state->lock;
    if (interrupt_mask() && lock - LOCK_FREE <= LOCK_NEW - LOCK_FREE) {
        state->lock = active_exception();
        signal_fence();
        if (UNLIKELY(lock == LOCK_NEW))
            state->reading = selprof_firmware.clock();
        return mask;
    }
    /* Else the firmware's clock has called a selected function, which the program did not. */
    if (is_call && lock != active_exception())
        selprof_drop_call(SELPROF_FIRMWARE_UNGUARDED);
    restore_interrupts(mask);
    return LOCK_FAILED;
}

__attribute__((noinline)) uint64_t port_clock(void)
{
    return read_clock();
}

__attribute__((noinline)) void selprof_poll_clock(bool is_tick)
{
    uint32_t mask = selprof_lock_buffer(false);
    if (mask == LOCK_FAILED)
        return;
    state->wraps_due += is_tick;
    port_clock();
    unlock_buffer(mask);
}

EXPORTED void selprof_tick(void)
{
    selprof_poll_clock(active_exception() == SYSTICK_EXCEPTION);
}
