/* Keeps an own probe from calling itself through a selected function. It needs no buffer. */
#include "runtime/baremetal/weak_calls.h"

/* A position is an exception's number above the stack pointer's bits 3 to 25. A call is within a
 * probe if its position lies a little below the probe's. So interrupts keep their own probes, and a
 * jump out of a probe does not silence all later ones. */
enum { STACK_BITS = 32 - EXCEPTION_BITS, STACK_UNIT = 8, WHOLE_STACK = 1 << (STACK_BITS - 1) };

/* The least that a task has on its stack while another runs. */
enum { SAVED_REGISTERS = 64 / STACK_UNIT };

static uint32_t open_probe; /* the position of the innermost, or 0 */
static bool has_tasks;

uint32_t SELPROF_SYMBOL(firmware_enter_own_probe)(void)
{
    if (!is_privileged())
        return 0;
    uint32_t pointer;
    __asm__("mov %0, sp" : "=r"(pointer));
    uint32_t position = active_exception() << STACK_BITS | pointer / STACK_UNIT % (1 << STACK_BITS);
    /* Unless tasks are announced, a probe that lies further away may be another task's. */
    uint32_t reach =
        has_tasks || !(read_control() & ON_PROCESS_STACK) ? WHOLE_STACK : SAVED_REGISTERS;
    uint32_t outer = open_probe;
    if (outer - position - 1 < reach)
        return SELPROF_WITHIN_OWN_PROBE;
    open_probe = position;
    return active_exception() ? outer : 0;
}

void SELPROF_SYMBOL(firmware_leave_own_probe)(uint32_t outer)
{
    if (is_privileged())
        open_probe = outer;
}

void selprof_switch_own_probe(context_record *former, context_record *next)
{
    has_tasks = true;
    if (former)
        former->root.open_probe = open_probe;
    open_probe = next ? next->root.open_probe : 0;
}
