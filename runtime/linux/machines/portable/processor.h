/* The inline part of machine.h, for any processor: it stands on GCC's built-ins and on libc. */
#ifndef SELPROF_RUNTIME_LINUX_MACHINES_PORTABLE_PROCESSOR_H
#define SELPROF_RUNTIME_LINUX_MACHINES_PORTABLE_PROCESSOR_H

#include <pthread.h>

#include "runtime/linux/machines/atomic.h"

#define PORT_HAS_INLINE_PROBES 0
#define PORT_PROBE
#define LONGEST_SLEEP_NS 10000000 /* since nothing can cut it short */

#define CYCLES_FLAG 0
#define SECCOMP_ARCHITECTURE selprof_seccomp_architecture()

/* Where these exist, the calls with the plain names take narrower numbers, or a struct. */
#ifdef SYS_mmap2
#undef SYS_mmap
#undef SYS_fstat
#undef SYS_fcntl
#define SYS_fcntl SYS_fcntl64
#define SYS_mmap SYS_mmap2
#define SYS_fstat SYS_fstat64
#define SYS_newfstatat SYS_fstatat64
#endif
#ifdef SYS_getuid32
#undef SYS_getuid
#undef SYS_geteuid
#undef SYS_getresuid
#undef SYS_getresgid
#define SYS_getuid SYS_getuid32
#define SYS_geteuid SYS_geteuid32
#define SYS_getresuid SYS_getresuid32
#define SYS_getresgid SYS_getresgid32
#endif

#pragma GCC visibility push(hidden)

long selprof_kernel_call(long number, long a, long b, long c, long d, long e, long f);
#define kernel_call selprof_kernel_call
uint32_t selprof_seccomp_architecture(void);

#pragma GCC visibility pop

/* Not every machine shows the real one. */
static inline char *port_thread_pointer(void)
{
#if defined __arm__ || defined __riscv
    return __builtin_thread_pointer();
#else
    return (char *)pthread_self();
#endif
}

static inline uint64_t port_cycles(void)
{
    return selprof_system_clock();
}

#define read_processor_counter(index, value) ((void)(value), false)
#define runs_on_valgrind() false

static inline bool port_point_is_awake(const void *flag)
{
    return *(const uint8_t *)flag;
}

static inline void port_set_point(void *flag, const void *trampoline, bool is_awake)
{
    (void)trampoline;
    __atomic_store_n((uint8_t *)flag, is_awake, __ATOMIC_SEQ_CST);
}

static inline bool port_points_reach(uintptr_t low, uintptr_t high, const void *trampoline)
{
    (void)low, (void)high, (void)trampoline;
    return true;
}

#endif
