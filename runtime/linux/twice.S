/* The wrappers of functions that return twice, which can keep nothing on the stack. */
#include <sys/syscall.h>

#include "runtime/linux/assembly.h"
#include "runtime/linux/wrappers.h"

#define SETTING(name) \
    .weak WRAPPER(name); BEGIN(WRAPPER(name)); \
    PUSH(%rdi); PUSH(%rsi); PUSH(%rsi); \
    call selprof_before_##name; \
    POP(%rsi); POP(%rsi); POP(%rdi); \
    jmp *%rax; \
    END(WRAPPER(name));
SETTING_JUMPS(SETTING)

/* The child shares the parent's stack record, and leaves calls open there when it execs. The mark
 * and the return address wait in registers that the kernel keeps for each of them. */
.weak WRAPPER(vfork)
BEGIN(WRAPPER(vfork))
    call selprof_before_vfork
    mov %rax, %rdi
    POP(%rsi)
    .cfi_register %rip, %rsi
    mov $SYS_vfork, %eax
    syscall
    PUSH(%rsi)
    .cfi_offset %rip, -8
    mov %rax, %rsi
    test %rax, %rax
    jnz selprof_after_vfork
    /* A jump, to leave the parent's shadow stack as it is. */
    POP(%rsi)
    .cfi_register %rip, %rsi
    notrack jmp *%rsi
END(WRAPPER(vfork))

#ifndef SELPROF_SHARED
/* GNU ld crashes on a wrapped name that nothing mentions. */
.globl __real_vfork
#endif
