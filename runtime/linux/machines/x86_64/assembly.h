/* What this machine's assembly files share. */
/* clang-format off */
#include <cet.h>

#define BEGIN(name) .text; .type name, @function; name: .cfi_startproc; _CET_ENDBR
#define BEGIN_HIDDEN(name) .globl name; .hidden name; BEGIN(name)
#define END(name) .cfi_endproc; .size name, . - name
#define PUSH(register) push register; .cfi_adjust_cfa_offset 8
#define POP(register) pop register; .cfi_adjust_cfa_offset -8

.section .note.GNU-stack, "", @progbits
