/* The inline part of the port for Linux on x86-64. */
#ifndef SELPROF_RUNTIME_LINUX_MACHINE_H
#define SELPROF_RUNTIME_LINUX_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#if !defined __x86_64__ || defined __ILP32__
#error "selprof's runtime supports x86-64 only"
#endif

/* The runtime is built without vector registers, so saving the general ones is enough. */
#define PORT_PROBE __attribute__((no_caller_saved_registers))
#define PORT_PER_THREAD __attribute__((tls_model("initial-exec"))) __thread

#pragma GCC visibility push(hidden)

extern bool selprof_has_cycle_counter;
uint64_t selprof_system_clock(void);

/* Call into libc, which may use the vector registers that a probe's caller still needs. */
long selprof_call_libc(void (*function)(void), long first, long second);

/* The clone system call for a thread that libc knows nothing of. `function` must not return. */
long selprof_clone(unsigned long flags, void *stack_top, uint32_t *tid, void (*function)(void));

#pragma GCC visibility pop

static inline bool port_clock_is_cycles(void)
{
    return selprof_has_cycle_counter;
}

static inline uint64_t port_cycles(void)
{
    return __builtin_ia32_rdtsc();
}

static inline uint64_t port_clock(void)
{
    return port_clock_is_cycles() ? port_cycles() : selprof_system_clock();
}

// NOLINTBEGIN(readability-non-const-parameter): the assembly writes through them
static inline void port_add(uint64_t *word, uint64_t amount)
{
    __asm__ volatile("addq %1, %0" : "+m"(*word) : "er"(amount) : "cc");
}

static inline void port_set_bits(uint64_t *word, uint64_t bits)
{
    __asm__ volatile("orq %1, %0" : "+m"(*word) : "er"(bits) : "cc");
}

static inline void port_clear_bits(uint64_t *word, uint64_t bits)
{
    __asm__ volatile("andq %1, %0" : "+m"(*word) : "er"(~bits) : "cc");
}

static inline uint64_t port_take_next(uint64_t *word)
{
    uint64_t taken = 1;
    __asm__ volatile("xaddq %1, %0" : "+m"(*word), "+r"(taken) : : "cc");
    return taken;
}

static inline bool port_replace(uint64_t *word, uint64_t seen, uint64_t wanted)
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

static inline int64_t port_thread_place(const void *variable)
{
    return (const char *)variable - (const char *)__builtin_thread_pointer();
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

static inline uint64_t port_call_counter(void *counter)
{
    return selprof_call_libc((void (*)(void))counter, 0, 0);
}

static inline uint64_t read_processor_counter(uint32_t index)
{
    uint32_t low, high;
    __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index));
    return (uint64_t)high << 32 | low;
}

/* Straight to the kernel: errno stays as it is, and neither the program's own definitions, nor
 * a sanitizer's, nor cancellation can come between. A failure is a negative errno. */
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

#endif
