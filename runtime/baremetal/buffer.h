/* The firmware's buffer: who may touch it, its cells and its clock. */
#ifndef SELPROF_RUNTIME_BAREMETAL_BUFFER_H
#define SELPROF_RUNTIME_BAREMETAL_BUFFER_H

#include "abi/catalog.h"
#include "abi/firmware.h"
#include "abi/selprof_firmware.h"
#include "runtime/baremetal/processor.h"
#include "runtime/memory.h"

#define INLINE static inline __attribute__((always_inline))
#define COLD static __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define EXPORTED __attribute__((visibility("default"), used))

/* All that the runtime knows lies in the buffer, and the magic says whether it is valid. So a
 * probe in start-up code follows nothing that it finds in uncleared memory. */
struct state {
    struct selprof_firmware_header header;
    uint32_t reading; /* of the firmware's clock */
    uint32_t lock;    /* one of those below, or the exception in which the runtime is at work */
    uint32_t systick_phase;
    int32_t wraps_due; /* SysTick's: its interrupts, less the wraps that have been seen */
    uint32_t sender;   /* one more than the exception in which selprof_write() is */
    uint32_t sending_task, checksum;
    uint32_t task_context, task;
    const char *task_name;
};

/* Values of `lock` that neither cleared nor pattern-filled memory has. A new profile has not yet
 * read the clock, as unprivileged code may not. */
enum { LOCK_FREE = 0x73737373, LOCK_NEW };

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

/* Disable interrupts, and give what unlock_buffer() needs; or LOCK_FAILED, if the buffer may not be
 * changed now. If a call was to be recorded, it is then lost. */
enum { LOCK_FAILED = 2 };
uint32_t selprof_lock_buffer(bool is_call);

/* The same, for hot code. */
INLINE bool lock_buffer(uint32_t *mask, bool is_call)
{
    if (!HAS_THUMB_2) /* it would take more flash than time is saved */
        return (*mask = selprof_lock_buffer(is_call)) != LOCK_FAILED;
    *mask = disable_interrupts();
    if (UNLIKELY(state->lock != LOCK_FREE || !interrupt_mask())) {
        restore_interrupts(*mask);
        return selprof_lock_buffer(is_call) != LOCK_FAILED;
    }
    state->lock = active_exception();
    signal_fence();
    return true;
}

INLINE void unlock_buffer(uint32_t mask)
{
    signal_fence();
    state->lock = LOCK_FREE;
    restore_interrupts(mask);
}

/* Zeroed cells, or NULL. */
void *selprof_allocate(size_t size);

void selprof_drop_call(enum selprof_firmware_flag cause);

/* The firmware's clock, without its wrap-around. */
INLINE uint64_t read_clock(void)
{
    uint32_t reading = selprof_firmware.clock();
    uint32_t passed = (reading - state->reading) & selprof_firmware.clock_mask;
    state->reading = reading;
    return state->header.now += passed;
}

uint64_t port_clock(void);

/* The same, for callers that have not locked the buffer. */
void selprof_poll_clock(bool is_tick);

/* The linker's. They are weak, as a section may be empty. */
#define BOUND(symbol) __asm__(symbol) __attribute__((weak))
extern const char catalog[] BOUND("__start_" SELPROF_CATALOG_SECTION);
extern const char catalog_end[] BOUND("__stop_" SELPROF_CATALOG_SECTION);
extern const char counted[] BOUND("__start_" SELPROF_COUNTED_SECTION);
extern const char counted_end[] BOUND("__stop_" SELPROF_COUNTED_SECTION);

#pragma GCC visibility pop

#endif
