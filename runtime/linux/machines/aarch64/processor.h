/* The inline part of machine.h, for AArch64. */
#ifndef SELPROF_RUNTIME_LINUX_MACHINES_AARCH64_PROCESSOR_H
#define SELPROF_RUNTIME_LINUX_MACHINES_AARCH64_PROCESSOR_H

#include "runtime/linux/machines/atomic.h"
#include "runtime/linux/machines/direct.h"

/* Probes come through the register-preserving wrappers in calls.S. */
#define PORT_PROBE

#define CYCLES_FLAG SELPROF_PROFILE_CNTVCT
#define SECCOMP_ARCHITECTURE AUDIT_ARCH_AARCH64

__attribute__((visibility("hidden"))) long selprof_kernel_call(long number, long a, long b, long c,
                                                               long d, long e, long f);
#define kernel_call selprof_kernel_call

/* Without the barrier, the processor may read the counter long before it gets here. */
static inline uint64_t port_cycles(void)
{
    uint64_t ticks;
    __asm__ volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

/* Linux lets a program read them only after an administrator has allowed it. */
#define read_processor_counter(index, value) ((void)(value), false)

/* Valgrind's documented way to ask: on a real processor these instructions change nothing. */
static inline bool runs_on_valgrind(void)
{
    const uint64_t request[6] = {0x1001};
    register uint64_t answer __asm__("x3") = 0;
    register const uint64_t *question __asm__("x4") = request;
    __asm__("ror x12, x12, 3; ror x12, x12, 13; ror x12, x12, 51; ror x12, x12, 61\n"
            "orr x10, x10, x10"
            : "+r"(answer)
            : "r"(question), "m"(request));
    return answer;
}

#define NOP_INSTRUCTION UINT32_C(0xd503201f)
#define BL_OPCODE UINT32_C(0x94000000)
enum { BL_REACH = 1 << 27 };

static inline bool port_point_is_awake(const void *address)
{
    return *(const uint32_t *)address != NOP_INSTRUCTION;
}

/* The architecture lets these two instructions replace each other while they run. */
static inline void port_set_point(void *address, const void *trampoline, bool is_awake)
{
    uint32_t distance = ((uintptr_t)trampoline - (uintptr_t)address) % (2 * BL_REACH) / 4;
    *(volatile uint32_t *)address = is_awake ? BL_OPCODE | distance : NOP_INSTRUCTION;
    __asm__ volatile("dc cvau, %0\n\tdsb ish\n\tic ivau, %0\n\tdsb ish\n\tisb"
                     :
                     : "r"(address)
                     : "memory");
}

static inline bool port_points_reach(uintptr_t low, uintptr_t high, const void *trampoline)
{
    return (uintptr_t)trampoline < low + BL_REACH && high < (uintptr_t)trampoline + BL_REACH;
}

static inline bool has_thread_pointer(void)
{
    return __builtin_thread_pointer();
}

static inline void set_thread_pointer(void *pointer)
{
    __asm__ volatile("msr tpidr_el0, %0" : : "r"(pointer) : "memory");
}

#endif
