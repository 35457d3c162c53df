/* What firmware for a Cortex-M tells selprof's runtime, and how it gets the profile out. */
#ifndef SELPROF_FIRMWARE_H
#define SELPROF_FIRMWARE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Write this in one source file, outside any function. It makes a buffer of `bytes`, from 512 to
 * 512 KiB. `clock` is selprof_dwt, selprof_systick, or your own function whose low `bits` count
 * up, `hertz` times a second. All four are constants.
 *
 *     SELPROF_FIRMWARE(4096, selprof_dwt, 32, 72000000);
 */
#define SELPROF_FIRMWARE(bytes, clock, bits, hertz)                                                \
    __attribute__((used)) uint64_t selprof_buffer[(bytes) / 8];                                    \
    extern char                                                                                    \
        selprof_buffer_must_be_from_512_to_524288_bytes[(bytes) >= 512 && (bytes) <= 524288 ? 1    \
                                                                                            : -1]; \
    extern char selprof_clock_must_have_8_to_32_bits_and_a_rate                                    \
        [(bits) >= 8 && (bits) <= 32 && (hertz) > 0 ? 1 : -1];                                     \
    __attribute__((used)) const struct selprof_firmware selprof_firmware = {                       \
        clock, 0xffffffffUL >> (32 - (bits)), hertz, sizeof selprof_buffer}

/* The processor's cycle counter, which this switches on. */
#if !defined __ARM_ARCH_ISA_THUMB || __ARM_ARCH_ISA_THUMB > 1
uint32_t selprof_dwt(void);
#else
#define selprof_dwt this_processor_has_no_cycle_counter_so_use_selprof_systick
#endif

/* The SysTick timer, which the firmware runs. Call selprof_tick() in its handler. This reads
 * COUNTFLAG, so a delay loop that polls that flag would miss it. */
uint32_t selprof_systick(void);

/* The runtime must see the clock once in each wrap-around. Any probe does; so does this. */
void selprof_tick(void);

/* From now on this task runs. `task` is any value that tells it from the others; before the
 * first call it is NULL. `name` may be NULL, and must last while the task runs. */
void selprof_switch_task(const void *task, const char *name);

/* The task's open calls will never return, and a new task may take its place. */
void selprof_end_task(const void *task);

/* Give the profile so far to `write`, in pieces of any size, even 0. Recording goes on. */
void selprof_write(void (*write)(const void *bytes, size_t size));

struct selprof_firmware {
    uint32_t (*clock)(void);
    uint32_t clock_mask, hertz, buffer_size;
};

extern const struct selprof_firmware selprof_firmware;
extern uint64_t selprof_buffer[];

#ifdef __cplusplus
}
#endif

#endif
