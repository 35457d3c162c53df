/* The firmware's buffer, and its cells. */
#ifndef SELPROF_RUNTIME_BAREMETAL_BUFFER_H
#define SELPROF_RUNTIME_BAREMETAL_BUFFER_H

#define SELPROF_POINTER(type) __typeof__(type *)

#include "abi/catalog.h"
#include "abi/firmware.h"
#include "abi/selprof_firmware.h"
#include "abi/standby.h"
#include "runtime/baremetal/processor.h"
#include "runtime/memory.h"

#define COLD static __attribute__((noinline))
#define SHARED __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define EXPORTED __attribute__((visibility("default"), used))

typedef struct selprof_firmware_path path_record;
typedef struct selprof_firmware_context context_record;
typedef struct selprof_firmware_frame frame_record;

/* At GATE_OPEN plus its own exception's number, a probe may take the fast path. Neither cleared nor
 * pattern-filled memory has such a value. A new profile has not yet read the clock, as unprivileged
 * code may not. */
enum { GATE_OPEN = 0x73737373, GATE_CLOSED = -2, GATE_NEW = -1 };

enum { COST_SHIFT = 4 };

/* The instructions of a call's two probes on their fast path, besides the clock's. The tests hold
 * the stated overhead to the measured one. */
enum { COST_INSTRUCTIONS = HAS_THUMB_2 ? 90 : 160 };

/* All that the runtime knows lies in the buffer, and the magic says whether it is valid. So a probe
 * in start-up code follows nothing that it finds in uncleared memory. Its own fields are:
 *
 *   gate            one of the values above, or the exception in which the runtime is at work
 *   interrupt_mask  PRIMASK before the lock was taken
 *   systick_wraps   the interrupts that SELPROF_SYSTICK has allowed for
 *   probe_cost      of a timed call, in ticks << COST_SHIFT
 *   task_id         as it was announced; `sending_task` is the one in selprof_write() */
#define state ((struct selprof_firmware_header *)selprof_buffer)

#pragma GCC visibility push(hidden)

INLINE void *at(selprof_offset link)
{
    return &selprof_buffer[link];
}

INLINE selprof_offset offset_of(const void *record)
{
    return (const uint64_t *)record - selprof_buffer;
}

INLINE path_record *current_path(const context_record *context)
{
    return at(context->current);
}

INLINE bool is_open(void)
{
    return *(const uint32_t *)selprof_buffer == *(const uint32_t *)SELPROF_FIRMWARE_MAGIC;
}

INLINE uint32_t read_clock(void)
{
    return ((uint32_t(*)(void))state->clock)();
}

/* Unless it is open. Also notes the privilege and the stack of thread mode. */
void selprof_open_profile(void);

/* Zeroed cells, or NULL. The size is that of whole cells. */
void *selprof_allocate(size_t size);

void selprof_add(uint64_t *sum, uint32_t amount);

void selprof_clear(void *memory, size_t size);

/* Note that a record with this identity, and of so many cells, found no space. */
void selprof_note_shortage(uint32_t identity, uint32_t cells);

INLINE void count_lost_call(void)
{
    uint32_t lost = state->lost_calls + 1;
    if (lost)
        state->lost_calls = lost;
}

/* The linker's. They are weak, as a section may be empty. */
#define BOUND(symbol) __asm__(symbol) __attribute__((weak))
extern const char catalog[] BOUND("__start_" SELPROF_CATALOG_SECTION);
extern const char catalog_end[] BOUND("__stop_" SELPROF_CATALOG_SECTION);
extern const struct selprof_firmware_counted counted[] BOUND("__start_" SELPROF_COUNTED_SECTION);
extern const struct selprof_firmware_counted counted_end[] BOUND("__stop_" SELPROF_COUNTED_SECTION);

#pragma GCC visibility pop

#endif
