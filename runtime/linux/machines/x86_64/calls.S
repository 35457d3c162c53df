/* The functions of machine.h that C cannot express. */
#include <sys/syscall.h>

#include "abi/symbol.h"
#include "runtime/linux/machines/x86_64/assembly.h"

BEGIN_HIDDEN(selprof_call_libc)
    PUSH(%rbp)
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $256, %rsp
    and $-16, %rsp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\n, 16 * \n(%rsp)
    .endr
    mov %rdi, %rax
    mov %rsi, %rdi
    mov %rdx, %rsi
    call *%rax
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps 16 * \n(%rsp), %xmm\n
    .endr
    leave
    .cfi_def_cfa %rsp, 8
    ret
END(selprof_call_libc)

BEGIN_HIDDEN(selprof_clone)
    mov %rcx, %r9
    mov %rdx, %r10
    mov $SYS_clone, %eax
    syscall
    test %eax, %eax
    jz 1f
    ret
1:  .cfi_undefined %rip
    xor %ebp, %ebp
    call *%r9
END(selprof_clone)

#ifdef SELPROF_SHARED
/* The loader gives a TLS descriptor static storage if it has some to spare. The second word is then
 * the offset, which is negative, and otherwise a pointer. */
BEGIN_HIDDEN(selprof_find_static_tls)
    lea SELPROF_SYMBOL(context)@tlsdesc(%rip), %rax
    mov 8(%rax), %rax
    cqto
    and %rdx, %rax
    ret
END(selprof_find_static_tls)
#endif
