/* What probes in line call; see abi/firmware.h. The firmware's clock may use any register that a
 * function may, and expects an aligned stack. */
#include "abi/symbol.h"

#if __ARM_ARCH_ISA_THUMB > 1
#define FPU_IN_USE 4 /* in CONTROL */
#define ARGUMENTS 28 /* from the stack pointer */
#define PRESERVING(symbol) SELPROF_PRESERVING(symbol)
#define WRAP(name, result) wrap PRESERVING(SELPROF_SYMBOL(name)), SELPROF_SYMBOL(name), result

    .syntax unified
    .thumb
    .macro wrap wrapper, function, has_result
    .section .text.\wrapper, "ax"
    .globl \wrapper
    .type \wrapper, %function
\wrapper:
    push {r0-r5, lr}
    ldrd r0, r1, [sp, #ARGUMENTS]
    mov r4, sp
    bic r2, r4, #7
    mov sp, r2
#ifdef __ARM_FP
    mrs r5, control
    ands r5, #FPU_IN_USE
    it ne
    vpushne {s0-s15}
#endif
    bl \function
#ifdef __ARM_FP
    cbz r5, 1f
    vpop {s0-s15}
1:
#endif
    mov sp, r4
    .if \has_result
    str r0, [sp, #ARGUMENTS]
    .endif
    pop {r0-r5, pc}
    .size \wrapper, . - \wrapper
    .endm

    WRAP(firmware_count, 0)
    WRAP(firmware_standby, 1)
    WRAP(firmware_leave, 0)
#endif
