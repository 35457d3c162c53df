/* The wrapper of vfork, which returns twice and so can keep nothing on the stack. */
#include <sys/syscall.h>

#include "runtime/linux/machines/x86_64/assembly.h"
#include "runtime/linux/wrappers/list.h"

/* The child shares the parent's context, and leaves calls open there when it execs. The
 * checkpoint and the return address wait in registers, which the kernel keeps for each process. */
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
