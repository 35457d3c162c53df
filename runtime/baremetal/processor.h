/* The instructions that every Cortex-M has for interrupts. */
#ifndef SELPROF_RUNTIME_BAREMETAL_PROCESSOR_H
#define SELPROF_RUNTIME_BAREMETAL_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>

/* Those without it, such as the Cortex-M0, also lack the cycle counter. */
#define HAS_THUMB_2 (__ARM_ARCH_ISA_THUMB > 1)

/* The runtime has neither wchar_t nor enums in its interface, so it links with any size of them. */
__asm__(".eabi_attribute Tag_ABI_PCS_wchar_t, 0\n\t.eabi_attribute Tag_ABI_enum_size, 0");

#define INLINE static inline __attribute__((always_inline))

/* Unprivileged code reads the main stack pointer as 0. */
INLINE bool is_privileged(void)
{
    uint32_t pointer;
    __asm__ volatile("mrs %0, msp" : "=l"(pointer));
    return pointer;
}

/* Bits of CONTROL. A handler learns the first of the code that it has interrupted. */
enum { THREAD_UNPRIVILEGED = 1, ON_PROCESS_STACK = 2 };

INLINE uint32_t read_control(void)
{
    uint32_t control;
    __asm__ volatile("mrs %0, control" : "=r"(control));
    return control;
}

/* Gives the mask to restore. Neither an NMI nor a fault can be disabled. */
INLINE uint32_t disable_interrupts(void)
{
    uint32_t mask;
    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(mask) : : "memory");
    return mask;
}

INLINE void restore_interrupts(uint32_t mask)
{
    __asm__ volatile("msr primask, %0" : : "r"(mask) : "memory");
}

enum { SYSTICK_EXCEPTION = 15, EXCEPTION_BITS = 9 };

/* 0 outside any handler. */
INLINE uint32_t active_exception(void)
{
    uint32_t number;
    __asm__("mrs %0, ipsr" : "=r"(number));
    return number;
}

#endif
