/* The wrapper of vfork, which returns twice and so can keep nothing on the stack. */
#include <sys/syscall.h>

#include "runtime/linux/machines/aarch64/assembly.h"
#include "runtime/linux/wrappers/list.h"

/* The child shares the parent's context, and leaves calls open there when it execs. The
 * checkpoint and the return address wait in registers, which the kernel keeps for each process. */
.weak WRAPPER(vfork)
BEGIN(WRAPPER(vfork))
    open_frame 16
    bl selprof_before_vfork
    close_frame 16
    mov x9, x0
    mov x0, 0x4111 /* CLONE_VFORK, CLONE_VM and SIGCHLD */
    mov x1, 0
    mov x8, SYS_clone
    svc 0
    cbz x0, 1f
    mov x1, x0
    mov x0, x9
    b selprof_after_vfork
1:  ret
END(WRAPPER(vfork))

#ifndef SELPROF_SHARED
/* GNU ld crashes on a wrapped name that nothing mentions. */
.globl __real_vfork
#endif
