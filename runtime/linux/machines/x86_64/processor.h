/* The inline part of machine.h, for x86-64. */
#ifndef SELPROF_RUNTIME_LINUX_MACHINES_X86_64_PROCESSOR_H
#define SELPROF_RUNTIME_LINUX_MACHINES_X86_64_PROCESSOR_H

#include <asm/prctl.h>

#include "runtime/linux/machines/direct.h"

/* The runtime is built without vector registers, so saving the general ones is enough. */
#define PORT_PROBE __attribute__((no_caller_saved_registers))

#define CYCLES_FLAG SELPROF_PROFILE_TSC
#define SECCOMP_ARCHITECTURE AUDIT_ARCH_X86_64

static inline uint64_t port_cycles(void)
{
    return __builtin_ia32_rdtsc();
}

// NOLINTBEGIN(readability-non-const-parameter): the assembly writes through them
static inline void port_add(uint64_t *word, uint64_t amount)
{
    __asm__ volatile("addq %1, %0" : "+m"(*word) : "er"(amount) : "cc");
}

static inline bool port_add_and_test(uint64_t *word, uint64_t amount)
{
    bool is_negative;
    __asm__ volatile("addq %2, %0" : "+m"(*word), "=@ccs"(is_negative) : "er"(amount));
    return is_negative;
}

static inline void port_set_bits(uint64_t *word, uint64_t bits)
{
    __asm__ volatile("orq %1, %0" : "+m"(*word) : "er"(bits) : "cc");
}

static inline void port_clear_bits(uint64_t *word, uint64_t bits)
{
    __asm__ volatile("andq %1, %0" : "+m"(*word) : "er"(~bits) : "cc");
}

static inline uint64_t port_fetch_and_increment(uint64_t *word)
{
    uint64_t taken = 1;
    __asm__ volatile("xaddq %1, %0" : "+m"(*word), "+r"(taken) : : "cc");
    return taken;
}

static inline bool port_compare_and_swap(uint64_t *word, uint64_t seen, uint64_t wanted)
{
    bool done;
    __asm__ volatile("cmpxchgq %3, %0" : "+m"(*word), "+a"(seen), "=@ccz"(done) : "r"(wanted));
    return done;
}
// NOLINTEND(readability-non-const-parameter)

/* A probe has just written this half, and a wider load would wait for that store. */
static inline uint32_t port_high_half(const uint64_t *word)
{
    return ((const volatile uint32_t __attribute__((may_alias)) *)word)[1];
}

/* Valgrind's documented way to ask: on a real processor these instructions change nothing. */
static inline bool runs_on_valgrind(void)
{
    const uint64_t request[6] = {0x1001};
    uint64_t answer = 0;
    __asm__("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx"
            : "+d"(answer)
            : "a"(request), "m"(request));
    return answer;
}

static inline bool read_processor_counter(uint32_t index, uint64_t *value)
{
    uint32_t low, high;
    __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index));
    *value = (uint64_t)high << 32 | low;
    return true;
}

static inline long kernel_call(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

enum { SLEEPING_OPCODE = 0xa9, CALL_OPCODE = 0xe8 };

static inline bool port_point_is_awake(const void *address)
{
    return *(const uint8_t *)address == CALL_OPCODE;
}

/* The linker has put the trampoline's distance behind the opcode. */
static inline void port_set_point(void *address, const void *trampoline, bool is_awake)
{
    (void)trampoline;
    *(volatile uint8_t *)address = is_awake ? CALL_OPCODE : SLEEPING_OPCODE;
}

static inline bool port_points_reach(uintptr_t low, uintptr_t high, const void *trampoline)
{
    (void)low, (void)high, (void)trampoline;
    return true;
}

static inline bool has_thread_pointer(void)
{
    uintptr_t pointer = 0;
    kernel_call(SYS_arch_prctl, ARCH_GET_FS, (long)&pointer, 0, 0, 0, 0);
    return pointer;
}

/* Code finds the pointer in the first word, and glibc its record of the thread in the third. */
static inline void set_thread_pointer(void *pointer)
{
    ((void **)pointer)[0] = ((void **)pointer)[2] = pointer;
    kernel_call(SYS_arch_prctl, ARCH_SET_FS, (long)pointer, 0, 0, 0, 0);
}

#endif
