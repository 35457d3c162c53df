/* Leaving the runtime with the program's vectors live. Even the kernel drops SVE's. */
#include <sys/auxv.h>

#include "runtime/linux/system.h"

/* calls.S */
__attribute__((visibility("hidden"))) __typeof__(selprof_call_libc) selprof_call_saving_neon,
    selprof_call_saving_sve;
__attribute__((visibility("hidden"))) long selprof_clone_with(const uintptr_t *arguments);

/* It is the system's counter, and the kernel answers for a processor whose own is faulty. */
bool selprof_can_trust_cycles(void)
{
    return true;
}

/* glibc's getauxval touches no vector. */
static bool has_sve(void)
{
    static unsigned long features;
    if (!features)
        features = getauxval(AT_HWCAP);
    return features & HWCAP_SVE;
}

uint64_t selprof_call_libc(void (*function)(void), long first, long second)
{
    return (has_sve() ? selprof_call_saving_sve : selprof_call_saving_neon)(function, first,
                                                                            second);
}

static long enter_kernel(long number, const long *arguments)
{
    register long result __asm__("x0");
    register long x8 __asm__("x8") = number;
    __asm__ volatile("ldp x0, x1, [%2]\nldp x2, x3, [%2, 16]\nldp x4, x5, [%2, 32]\nsvc 0"
                     : "=&r"(result)
                     : "r"(x8), "r"(arguments)
                     : "x1", "x2", "x3", "x4", "x5", "memory");
    return result;
}

long selprof_kernel_call(long number, long a, long b, long c, long d, long e, long f)
{
    const long arguments[] = {a, b, c, d, e, f};
    return has_sve() ? LIBC(enter_kernel, number, arguments) : enter_kernel(number, arguments);
}

long selprof_clone(unsigned long flags, void *stack_top, uint32_t *tid, void (*function)(void))
{
    const uintptr_t arguments[] = {flags, (uintptr_t)stack_top, (uintptr_t)tid,
                                   (uintptr_t)function};
    return LIBC(selprof_clone_with, arguments, 0);
}
