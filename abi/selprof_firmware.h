/* What firmware for a Cortex-M tells selprof's runtime, and how it gets the profile out. */
#ifndef SELPROF_FIRMWARE_H
#define SELPROF_FIRMWARE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Write this in one source file, outside any function. It makes a buffer of `bytes`, from 512 to
 * 512 KiB. `clock` is one of the three below, and ticks `hertz` times a second. All are constants.
 *
 *     SELPROF_FIRMWARE(4096, SELPROF_DWT, 72000000);
 */
#define SELPROF_FIRMWARE(bytes, clock, hertz)                          \
    __attribute__((used)) uint64_t selprof_buffer[(bytes) / 8];        \
    extern char selprof_needs_512_to_524288_bytes_and_a_rate           \
        [(bytes) >= 512 && (bytes) <= 524288 && (hertz) > 0 ? 1 : -1]; \
    __attribute__((used))                                              \
    const struct selprof_firmware selprof_firmware = {clock, sizeof selprof_buffer, hertz}

/* Your own `uint32_t function(void)`, whose low `bits` count up. */
#define SELPROF_CLOCK(function, bits) function, 0xffffffffUL >> (32 - (bits))

/* The processor's cycle counter, which this switches on. */
#if !defined __ARM_ARCH_ISA_THUMB || __ARM_ARCH_ISA_THUMB > 1
#define SELPROF_DWT SELPROF_CLOCK(selprof_dwt, 32)
#else
#define SELPROF_DWT SELPROF_CLOCK(this_processor_has_no_cycle_counter_so_use_SELPROF_SYSTICK, 32)
#endif

/* The SysTick timer, which the firmware runs. Call selprof_tick() once in its handler. This reads
 * COUNTFLAG, so a delay loop that polls that flag would miss it. */
#define SELPROF_SYSTICK SELPROF_CLOCK(selprof_systick, 32)

/* Each of these, beside SELPROF_FIRMWARE, sets so many bytes of its buffer aside. The first is a
 * ring of the latest task switches, interrupts and calls of `trace` functions. The second holds the
 * histograms that give percentiles. */
#define SELPROF_TRACE(bytes) \
    __attribute__((used))    \
    const struct selprof_option selprof_ring = {selprof_open_ring, (bytes) / 8}
#define SELPROF_PERCENTILES(bytes) \
    __attribute__((used))          \
    const struct selprof_option selprof_histograms = {selprof_open_histograms, (bytes) / 8}

/* The runtime must see the clock once in each wrap-around. Any probe does; so does this. */
void selprof_tick(void);

/* From now on this task runs. `task` is any value that tells it from the others; before the
 * first call it is NULL. `name` may be NULL. Another name makes it another task. */
void selprof_switch_task(const void *task, const char *name);

/* The task that was announced last is unprivileged. The runtime sees that by itself only if it
 * interrupts such code. */
void selprof_note_unprivileged(void);

/* The task's open calls will never return, and a new task may take its place. */
void selprof_end_task(const void *task);

/* At the start and the end of a handler, so that all its time is its own, and not only that of its
 * selected functions. */
void selprof_enter_interrupt(void);
void selprof_leave_interrupt(void);

/* Later profiles start from now. Interrupts are held off meanwhile. */
void selprof_reset(void);

/* Switch the standby probes as these bytes from `selprof switches` say. Gives 0; or -1, with
 * nothing changed, if they are damaged or for another build. */
int selprof_select(const void *bytes, size_t size);

/* Give the profile so far to `write`, in pieces of any size, even 0. It must have used
 * up each piece when it returns. Recording goes on. */
void selprof_write(void (*write)(const void *bytes, size_t size));

/* The rest is for the macros. */
uint32_t selprof_dwt(void), selprof_systick(void);
void selprof_open_ring(void), selprof_open_histograms(void);

struct selprof_option {
    void (*open)(void); /* makes the linker take the option's code */
    uint16_t length;
};

extern const struct selprof_option selprof_ring, selprof_histograms;

struct selprof_firmware {
    uint32_t (*clock)(void);
    uint32_t clock_mask, buffer_size, hertz;
};

extern const struct selprof_firmware selprof_firmware;
extern uint64_t selprof_buffer[];

#ifdef __cplusplus
}
#endif

#endif
