/* The firmware's buffer, and its cells. */
#ifndef SELPROF_RUNTIME_BAREMETAL_BUFFER_H
#define SELPROF_RUNTIME_BAREMETAL_BUFFER_H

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

/* Values of `gate` that neither cleared nor pattern-filled memory has. At GATE_OPEN plus its own
 * exception's number, a probe may take the fast path. A new profile has not yet read the clock, as
 * unprivileged code may not. */
enum { GATE_OPEN = 0x73737373, GATE_CLOSED = GATE_OPEN - 1, GATE_NEW = GATE_OPEN - 2 };

enum { COST_SHIFT = 4 };

/* All that the runtime knows lies in the buffer, and the magic says whether it is valid. So a probe
 * in start-up code follows nothing that it finds in uncleared memory. Its own fields are:
 *
 *   gate           one of the values above, or the exception in which the runtime is at work
 *   context        the address of `running`, or 0
 *   now            the slow path's last reading of the clock
 *   task_id        as it was announced; `sending_task` is the one in selprof_write()
 *   probe_cost     of a timed call, in ticks << COST_SHIFT
 *   wraps_due      SysTick's interrupts, less the wraps that have been seen */
#define state ((struct selprof_firmware_header *)selprof_buffer)
#define running_context (*(context_record **)&state->context)
#define top_frame(context) (*(frame_record **)&(context)->top)

/* Only firmware that asks for them has these, and links their code. */
#pragma weak selprof_ring
#pragma weak selprof_histograms

#pragma GCC visibility push(hidden)

INLINE void *at(selprof_offset link)
{
    return &selprof_buffer[link];
}

INLINE selprof_offset offset_of(const void *record)
{
    return (const uint64_t *)record - selprof_buffer;
}

INLINE bool is_open(void)
{
    return *(const uint32_t *)selprof_buffer == *(const uint32_t *)SELPROF_FIRMWARE_MAGIC;
}

void selprof_open_profile(void);

/* Zeroed cells, or NULL. */
void *selprof_allocate(size_t size);

void selprof_set_aside(struct selprof_firmware_area *area, uint32_t length);

void selprof_add(uint64_t *sum, uint32_t amount);

void selprof_clear(void *memory, size_t size);

/* Note that a record with this identity found no space. */
void selprof_note_shortage(uint32_t identity);

void selprof_drop_call(enum selprof_firmware_flag cause);

/* Into the ring, if there is one. */
void selprof_add_event(selprof_offset link, enum selprof_event_kind kind);

/* The linker's. They are weak, as a section may be empty. */
#define BOUND(symbol) __asm__(symbol) __attribute__((weak))
extern const char catalog[] BOUND("__start_" SELPROF_CATALOG_SECTION);
extern const char catalog_end[] BOUND("__stop_" SELPROF_CATALOG_SECTION);
extern const struct selprof_firmware_counted counted[] BOUND("__start_" SELPROF_COUNTED_SECTION);
extern const struct selprof_firmware_counted counted_end[] BOUND("__stop_" SELPROF_COUNTED_SECTION);

#pragma GCC visibility pop

#endif
