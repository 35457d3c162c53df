/* The firmware's buffer: who may touch it, its cells and its clock. */
#ifndef SELPROF_RUNTIME_BAREMETAL_BUFFER_H
#define SELPROF_RUNTIME_BAREMETAL_BUFFER_H

#include "abi/catalog.h"
#include "abi/firmware.h"
#include "abi/selprof_firmware.h"
#include "runtime/baremetal/processor.h"
#include "runtime/memory.h"

#define INLINE static inline __attribute__((always_inline))
#define RARELY_RUN static __attribute__((noinline))
#define UNUSUAL(condition) __builtin_expect(!!(condition), 0)
#define EXPORTED __attribute__((visibility("default"), used))

/* All that the runtime knows lies in the buffer, and the magic says whether it is valid. So a
 * probe in start-up code follows nothing that it finds in uncleared memory. */
struct state {
    struct selprof_firmware_header header;
    uint32_t reading; /* of the firmware's clock */
    uint32_t gate;    /* one of those below, or the exception in which the runtime is at work */
    uint32_t systick_place;
    int32_t wraps_due; /* SysTick's: its interrupts, less the wraps that have been seen */
    uint32_t sender;   /* one more than the exception in which selprof_write() is */
    uint32_t sending_task, checksum;
    uint32_t task_stack, task;
    const char *task_name;
};

/* Neither cleared nor filled memory has these. A new profile has not yet read the clock, as
 * unprivileged code may not. */
enum { GATE_OPEN = 0x73737373, GATE_NEW };

#define state ((struct state *)selprof_buffer)

#pragma GCC visibility push(hidden)

static inline void *at(selprof_offset link)
{
    return &selprof_buffer[link];
}

static inline selprof_offset offset_of(const void *record)
{
    return (const uint64_t *)record - selprof_buffer;
}

static inline bool is_open(void)
{
    return *(const uint32_t *)selprof_buffer == *(const uint32_t *)SELPROF_FIRMWARE_MAGIC;
}

/* Hold off interrupts, and give what release_buffer() needs; or TAKEN, if the buffer may not be
 * changed now. If a call was to be recorded, it is then lost. */
enum { TAKEN = 2 };
uint32_t selprof_take_buffer(bool is_call);

/* The same, for hot code. */
INLINE bool take_buffer(uint32_t *mask, bool is_call)
{
    if (!HAS_THUMB_2) /* it would take more flash than time is saved */
        return (*mask = selprof_take_buffer(is_call)) != TAKEN;
    *mask = hold_interrupts();
    if (UNUSUAL(state->gate != GATE_OPEN || !interrupt_mask())) {
        restore_interrupts(*mask);
        return selprof_take_buffer(is_call) != TAKEN;
    }
    state->gate = active_exception();
    keep_order();
    return true;
}

INLINE void release_buffer(uint32_t mask)
{
    keep_order();
    state->gate = GATE_OPEN;
    restore_interrupts(mask);
}

/* Zeroed cells, or NULL. */
void *selprof_allocate(size_t size);

void selprof_lose_call(enum selprof_firmware_flag cause);

/* The firmware's clock, without its wrap-around. */
INLINE uint64_t read_clock(void)
{
    uint32_t reading = selprof_firmware.clock();
    uint32_t passed = (reading - state->reading) & selprof_firmware.clock_mask;
    state->reading = reading;
    return state->header.now += passed;
}

uint64_t port_clock(void);

/* The same, for those who have not taken the buffer. */
void selprof_look_at_clock(bool is_tick);

/* The linker's. They are weak, as a section may be empty. */
#define BOUND(symbol) __asm__(symbol) __attribute__((weak))
extern const char catalog[] BOUND("__start_" SELPROF_CATALOG_SECTION);
extern const char catalog_end[] BOUND("__stop_" SELPROF_CATALOG_SECTION);
extern const char counted[] BOUND("__start_" SELPROF_COUNTED_SECTION);
extern const char counted_end[] BOUND("__stop_" SELPROF_COUNTED_SECTION);

#pragma GCC visibility pop

#endif
