/* What this machine's assembly files share. */
/* clang-format off */
#define BEGIN(name) .text; .balign 4; .type name, %function; name: .cfi_startproc; bti c
#define BEGIN_HIDDEN(name) .globl name; .hidden name; BEGIN(name)
#define END(name) .cfi_endproc; .size name, . - name

.section .note.GNU-stack, "", %progbits

/* Says that this file has landing pads and signs return addresses. */
.section .note.gnu.property, "a"
    .balign 8
    .long 4, 16, 5
    .string "GNU"
    .long 0xc0000000, 4, 3, 0

.macro open_frame size
    paciasp
    .cfi_negate_ra_state
    stp x29, x30, [sp, -\size]!
    .cfi_def_cfa_offset \size
    .cfi_offset x29, -\size
    .cfi_offset x30, 8 - \size
    mov x29, sp
    .cfi_def_cfa_register x29
.endm

.macro close_frame size
    mov sp, x29
    ldp x29, x30, [sp], \size
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    autiasp
    .cfi_negate_ra_state
.endm
