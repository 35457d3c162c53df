/* Finding the functions that the wrappers stand in front of. */
#include <dlfcn.h>

#include "runtime/linux/wrappers/wrapper.h"

#ifdef SELPROF_SHARED
#define AS_NAME(name) #name "\0"
static const char names[] = WRAPPED(AS_NAME);
LARGE static wrapped *functions[WRAPPED_COUNT];

static bool is_own(const void *function)
{
    // NOLINTNEXTLINE(bugprone-reserved-identifier)
    extern __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];
    return (uintptr_t)function > (uintptr_t)__ehdr_start &&
           (uintptr_t)function < (uintptr_t)__etext;
}

/* Libc comes first in the order of look-up where only a library has probes. */
static bool comes_before_libc(void)
{
    return is_own(dlsym(RTLD_DEFAULT, "_Exit")) || is_own(dlsym(RTLD_DEFAULT, "setregid"));
}

/* All at once and early, since a later first use may be in a signal handler. */
__attribute__((constructor(0))) static void find_real_functions(void)
{
    if (functions[WRAPPED_COUNT - 1])
        return;
    if (!comes_before_libc()) {
        selprof_rebind(names, functions);
        return;
    }
    const char *name = names;
    for (int i = 0; i < WRAPPED_COUNT; i++, name = after_string(name))
        __atomic_store_n(&functions[i], (wrapped *)dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
}

wrapped *selprof_real(int index)
{
    if (!__atomic_load_n(&functions[index], __ATOMIC_RELAXED))
        find_real_functions();
    return functions[index];
}

void (*selprof_libc_syscall(void))(void)
{
    return (void (*)(void))REAL(syscall);
}
#else
#define AS_DECLARATION(name) wrapped __real_##name;
WRAPPED(AS_DECLARATION)

wrapped *selprof_real(int index)
{
#define AS_REAL(name) __real_##name,
    static wrapped *const functions[] = {WRAPPED(AS_REAL)};
    return functions[index];
}
#endif
