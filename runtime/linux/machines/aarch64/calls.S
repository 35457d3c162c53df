/* What C cannot express: calls that keep more registers, and a raw thread. */
#include <sys/syscall.h>

#include "abi/symbol.h"
#include "runtime/linux/machines/aarch64/assembly.h"

#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define HIGH 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

.arch_extension sve

.macro general pair, single
    \pair x1, x2, [sp, 16]
    \pair x3, x4, [sp, 32]
    \pair x5, x6, [sp, 48]
    \pair x7, x8, [sp, 64]
    \pair x9, x10, [sp, 80]
    \pair x11, x12, [sp, 96]
    \pair x13, x14, [sp, 112]
    \single x15, [sp, 128]
.endm

.macro preserving wrapper, function
.globl \wrapper
BEGIN(\wrapper)
    open_frame 144
    general stp, str
    bl \function
    general ldp, ldr
    close_frame 144
    ret
END(\wrapper)
.endm

#define PRESERVE_OF(symbol) preserving SELPROF_PRESERVING(symbol), symbol
#define PRESERVE(symbol) PRESERVE_OF(symbol)
PRESERVE(SELPROF_SYMBOL(find))
PRESERVE(SELPROF_SYMBOL(adopt))
PRESERVE(SELPROF_SYMBOL(enter))
PRESERVE(SELPROF_SYMBOL(leave))
PRESERVE(SELPROF_SYMBOL(start))
PRESERVE(SELPROF_SYMBOL(stop))
PRESERVE(SELPROF_SYMBOL(unwind))
PRESERVE(SELPROF_SYMBOL(counters))
PRESERVE(SELPROF_SYMBOL(checkpoint))
PRESERVE(SELPROF_SYMBOL(rewind))
PRESERVE(SELPROF_SYMBOL(find_nest))
PRESERVE(SELPROF_SYMBOL(enter_nest))
PRESERVE(SELPROF_SYMBOL(check_owner))
PRESERVE(SELPROF_SYMBOL(enter_site))
PRESERVE(SELPROF_SYMBOL(leave_site))

/* From a module's trampoline, which has put the module in x17. x0 becomes 0 to keep a frame. */
.globl SELPROF_SYMBOL(standby)
BEGIN(SELPROF_SYMBOL(standby))
    sub x16, x30, 4
    open_frame 144
    general stp, str
    str x0, [sp, 136]
    mov x2, x0
    mov x0, x17
    mov x1, x16
    add x3, sp, 144
    bl selprof_run_point
    tst w0, 1
    ldr x0, [sp, 136]
    csel x0, x0, xzr, eq
    general ldp, ldr
    close_frame 144
    ret
END(SELPROF_SYMBOL(standby))

.macro call_first_argument
    str x18, [x29, 16]
    mov x16, x0
    mov x0, x1
    mov x1, x2
    blr x16
    ldr x18, [x29, 16]
.endm

BEGIN_HIDDEN(selprof_call_saving_neon)
    open_frame 32
    sub sp, sp, 512
    .irp n, LOW, HIGH
    str q\n, [sp, 16 * \n]
    .endr
    call_first_argument
    .irp n, LOW, HIGH
    ldr q\n, [sp, 16 * \n]
    .endr
    close_frame 32
    ret
END(selprof_call_saving_neon)

/* A predicate is an eighth of a vector, so 17 of them lie in the space of three. */
.macro scalable move
    .irp n, LOW, HIGH
    \move z\n, [sp, 3 + \n, mul vl]
    .endr
    .irp n, LOW
    \move p\n, [sp, \n, mul vl]
    .endr
.endm

BEGIN_HIDDEN(selprof_call_saving_sve)
    open_frame 32
    addvl sp, sp, -32
    addvl sp, sp, -3
    scalable str
    rdffr p0.b
    str p0, [sp, 16, mul vl]
    call_first_argument
    ldr p0, [sp, 16, mul vl]
    wrffr p0.b
    scalable ldr
    close_frame 32
    ret
END(selprof_call_saving_sve)

/* x0 points at the arguments of selprof_clone. */
BEGIN_HIDDEN(selprof_clone_with)
    ldp x2, x9, [x0, 16]
    ldp x0, x1, [x0]
    mov x4, x2
    mov x8, SYS_clone
    svc 0
    cbz x0, 1f
    ret
1:  .cfi_undefined x30
    mov x29, 0
    blr x9
END(selprof_clone_with)

#ifdef SELPROF_SHARED
/* The loader gives a TLS descriptor static storage if it has some to spare. The second word is then
 * the offset, and otherwise a pointer to a larger record. Only offsets can be 8 apart. */
BEGIN_HIDDEN(selprof_find_static_tls)
    adrp x0, :tlsdesc:SELPROF_SYMBOL(context)
    add x0, x0, :tlsdesc_lo12:SELPROF_SYMBOL(context)
    ldr x0, [x0, 8]
    adrp x1, :tlsdesc:selprof_second_variable
    add x1, x1, :tlsdesc_lo12:selprof_second_variable
    ldr x1, [x1, 8]
    sub x1, x1, x0
    cmp x1, 8
    csel x0, x0, xzr, eq
    ret
END(selprof_find_static_tls)
#endif
