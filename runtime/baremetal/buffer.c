#include "runtime/baremetal/buffer.h"

/* Like those of weak_calls.h, these calls do nothing unless the option is linked. */
#pragma weak selprof_open_ring
#pragma weak selprof_open_histograms

_Static_assert(sizeof(path_record) == SELPROF_CELL, "a path is one cell");
_Static_assert(sizeof *state % SELPROF_CELL == 0, "the records follow it");
_Static_assert(sizeof *selprof_buffer == SELPROF_LINK_UNIT, "a link is an index");

SHARED void selprof_clear(void *memory, size_t size)
{
    do
        *(uint32_t *)((char *)memory + (size -= sizeof(uint32_t))) = 0;
    while (size);
}

SHARED void selprof_add(uint64_t *sum, uint32_t amount)
{
    uint32_t *halves = (uint32_t *)sum;
    if (__builtin_add_overflow(halves[0], amount, &halves[0]))
        halves[1]++;
}

/* From the end, and with interrupts off, so that the copy is of one instant. */
SHARED void selprof_copy(void *to, const void *from, size_t size)
{
    uint32_t mask = disable_interrupts();
    do {
        size -= sizeof(uint32_t);
        *(uint32_t *)((char *)to + size) = *(const uint32_t *)((const char *)from + size);
    } while (size);
    restore_interrupts(mask);
}

/* The options need it too. */
SHARED __attribute__((used)) void *selprof_allocate(size_t size)
{
    char *cells = (char *)selprof_buffer + state->size;
    if (state->size + size > state->capacity) {
        state->flags |= SELPROF_FIRMWARE_FULL;
        return NULL;
    }
    state->size += size;
    selprof_clear(cells, size);
    return cells;
}

SHARED void selprof_open_profile(void)
{
    static const struct {
        char magic[8];
        uint16_t format;
        uint8_t flags, cost_instructions;
        uint32_t size;
        const void *address, *sections[4];
        uint32_t gate;
    } constants = {SELPROF_FIRMWARE_MAGIC,
                   SELPROF_FIRMWARE_FORMAT,
                   0,
                   COST_INSTRUCTIONS,
                   sizeof *state,
                   selprof_buffer,
                   {catalog, catalog_end, counted, counted_end},
                   GATE_NEW};
    _Static_assert(sizeof constants == offsetof(struct selprof_firmware_header, running), "");
    if (!is_open()) {
        selprof_clear(state, sizeof *state);
        selprof_copy(&state->clock, &selprof_firmware, sizeof selprof_firmware);
        selprof_copy(state, &constants, sizeof constants);
        selprof_open_ring();
        selprof_open_histograms();
    }
    _Static_assert(ON_PROCESS_STACK * SELPROF_FIRMWARE_UNPRIVILEGED == SELPROF_FIRMWARE_HAS_TASKS,
                   "the two bits are copied");
    state->flags |=
        (read_control() & (THREAD_UNPRIVILEGED | ON_PROCESS_STACK)) * SELPROF_FIRMWARE_UNPRIVILEGED;
}

SHARED void selprof_note_shortage(uint32_t identity, uint32_t cells)
{
    enum { BYTE_BITS = 5 };
    uint32_t hash = identity * 0x9e3779b1;
    do {
        hash = (hash ^ hash >> 15) * 0x9e3779b1;
        uint32_t rest = hash >> 16;
        state->lost_paths[hash >> (32 - BYTE_BITS)] |= rest & -rest;
    } while (--cells);
}
