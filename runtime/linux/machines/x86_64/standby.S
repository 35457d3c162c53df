/* Where a module's trampoline goes on, with the module in %rdi and the old %rdi on the stack. */
#include "abi/symbol.h"
#include "runtime/linux/machines/x86_64/assembly.h"

#define POINT_SIZE 5
#define SAVED (9 * 8)

.globl SELPROF_SYMBOL(standby)
.balign 32
BEGIN(SELPROF_SYMBOL(standby))
    .cfi_adjust_cfa_offset 8
    .irp register, rax, rcx, rdx, rsi, r8, r9, r10, r11
    PUSH(%\register)
    .endr
    mov SAVED(%rsp), %rsi
    sub $POINT_SIZE, %rsi
    mov %rax, %rdx
    lea SAVED + 8(%rsp), %rcx
    call selprof_run_point
    shr %al /* into the carry flag */
    .irp register, r11, r10, r9, r8, rsi, rdx, rcx, rax, rdi
    POP(%\register)
    .endr
    ret
END(SELPROF_SYMBOL(standby))
