#include "runtime/baremetal/buffer.h"

_Static_assert(sizeof(path_record) == SELPROF_CELL, "a path is one cell");
_Static_assert(sizeof *state % SELPROF_CELL == 0, "the records follow it");
_Static_assert(sizeof *selprof_buffer == SELPROF_LINK_UNIT, "a link is an index");

/* It has neither wchar_t nor enums in its interface, so it links with any size of them. */
__asm__(".eabi_attribute Tag_ABI_PCS_wchar_t, 0\n\t.eabi_attribute Tag_ABI_enum_size, 0");

SHARED void selprof_clear(void *memory, size_t size)
{
    for (uint32_t *word = memory; size; size -= sizeof *word)
        *word++ = 0;
}

SHARED void selprof_add(uint64_t *sum, uint32_t amount)
{
    *sum += amount;
}

SHARED void selprof_copy(void *to, const void *from, size_t size)
{
    while (size) {
        size -= sizeof(uint32_t);
        *(uint32_t *)((char *)to + size) = *(const uint32_t *)((const char *)from + size);
    }
}

SHARED void *selprof_allocate(size_t size)
{
    uint32_t start = state->size;
    uint32_t end = start;
    while (end < start + size) /* a Cortex-M0 cannot divide */
        end += SELPROF_CELL;
    if (end > state->capacity) {
        state->flags |= SELPROF_FIRMWARE_FULL;
        return NULL;
    }
    state->size = end;
    selprof_clear((char *)selprof_buffer + start, size);
    return (char *)selprof_buffer + start;
}

void selprof_set_aside(struct selprof_firmware_area *area, uint32_t length)
{
    void *start = selprof_allocate(length * SELPROF_LINK_UNIT);
    area->length = length;
    if (start)
        area->start = offset_of(start);
}

SHARED void selprof_open_profile(void)
{
    selprof_clear(state, sizeof *state);
    state->format = SELPROF_FIRMWARE_FORMAT;
    state->capacity = selprof_firmware.buffer_size;
    state->size = sizeof *state;
    if (catalog) /* a section that is not loaded lies at 0 */
        state->catalog_size = catalog_end - catalog;
    state->counted_size = (const char *)counted_end - (const char *)counted;
    state->hertz = selprof_firmware.hertz;
    state->address = (uintptr_t)state;
    state->clock = (uintptr_t)selprof_firmware.clock;
    state->clock_mask = selprof_firmware.clock_mask;
    if (&selprof_ring)
        selprof_ring.open();
    if (&selprof_histograms)
        selprof_histograms.open();
    state->gate = GATE_NEW;
    *selprof_buffer = *(const uint64_t *)SELPROF_FIRMWARE_MAGIC;
}

SHARED void selprof_note_shortage(uint32_t identity)
{
    enum { BYTE_BITS = 5 };
    uint32_t hash = identity * 0x9e3779b1;
    hash = (hash ^ hash >> 15) * 0x9e3779b1;
    uint32_t rest = hash >> 16;
    state->lost_paths[hash >> (32 - BYTE_BITS)] |= rest & -rest;
}

SHARED void selprof_drop_call(enum selprof_firmware_flag cause)
{
    state->flags |= cause;
    state->lost_calls += state->lost_calls != UINT32_MAX;
}

SHARED void selprof_add_event(selprof_offset link, enum selprof_event_kind kind)
{
    if (state->ring.start)
        selprof_ring.note(link, kind);
}
