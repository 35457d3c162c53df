/* The instructions that every Cortex-M has for interrupts. */
#ifndef SELPROF_RUNTIME_BAREMETAL_PROCESSOR_H
#define SELPROF_RUNTIME_BAREMETAL_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>

/* Those without it, such as the Cortex-M0, also lack the cycle counter. */
#define HAS_THUMB_2 (__ARM_ARCH_ISA_THUMB > 1)

/* Unprivileged code always reads 0. */
static inline uint32_t interrupt_mask(void)
{
    uint32_t mask;
    __asm__ volatile("mrs %0, primask" : "=r"(mask));
    return mask;
}

/* Gives the mask to restore. Neither an NMI nor a fault can be disabled. */
static inline uint32_t disable_interrupts(void)
{
    uint32_t mask = interrupt_mask();
    __asm__ volatile("cpsid i" : : : "memory");
    return mask;
}

static inline void restore_interrupts(uint32_t mask)
{
    __asm__ volatile("msr primask, %0" : : "r"(mask) : "memory");
}

enum { SYSTICK_EXCEPTION = 15 };

/* 0 outside any handler. */
static inline uint32_t active_exception(void)
{
    uint32_t number;
    __asm__("mrs %0, ipsr" : "=r"(number));
    return number;
}

#endif
