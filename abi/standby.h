/* Standby probes, which sleep until they are switched on at run time.
 *
 * A sleeping probe is one instruction that does nothing and needs no register: a *patch point*. The
 * runtime turns it into a call of the module's trampoline, and finds what the call stands for by
 * its return address. That is a list of *steps*, as calls that begin or end together share a point.
 *
 *              asleep                       awake
 *   x86-64     test $trampoline, %eax       call trampoline
 *   AArch64    nop                          bl trampoline
 *   others     if (flag) standby(module, &flag, argument);
 *
 * The trampoline puts the module in a register and goes on to the runtime's `standby`, which keeps
 * every register. A point that needs an argument has it in %rax or x0. One that is a tail call gets
 * the answer "keep the frame" in the carry flag, or on AArch64 as a zero in x0.
 *
 *   load_standby(module), unload_standby(module)    from its first constructor and last destructor
 */
#ifndef SELPROF_ABI_STANDBY_H
#define SELPROF_ABI_STANDBY_H

#include "abi/probe.h"

#define SELPROF_POINTS_SECTION "selprof_points"
#define SELPROF_STARTS_SECTION "selprof_starts"

enum selprof_step_kind {
    SELPROF_STEP_ENTER,
    SELPROF_STEP_RESUME, /* enters the body of a coroutine, which is not a call */
    SELPROF_STEP_EXIT,
    SELPROF_STEP_UNWIND, /* an exception leaves the call */

    /* Calls that have no exit: brief ones, or as many as the argument says, made in a loop. Each
     * was made by the nearest step of these kinds before it that has a lower level. */
    SELPROF_STEP_BRIEF,
    SELPROF_STEP_LOOP,
    SELPROF_STEP_CALLER, /* only stands there as such a caller */

    /* The calls that are open at a tail call, innermost first. The argument is the physical
     * function's return address, or 0 if the frame is kept anyway. They end here if the frame is
     * given up. */
    SELPROF_STEP_TAIL
};

struct selprof_step {
    uint64_t function;
    uint16_t level;     /* how many selected calls of the physical function are open around it */
    uint16_t frame_kib; /* as a struct selprof_nest's; 0 unless it enters a call */
    uint16_t kind;
    uint16_t is_last;
};

/* Each of the first three is a distance from itself. */
struct selprof_point {
    int32_t address;            /* of the instruction, or of the 32-bit flag */
    int32_t steps;              /* the first struct selprof_step */
    int32_t kept_return;        /* where a tail call returns if it keeps its frame; or 0 */
    uint32_t physical_function; /* as a struct selprof_nest's */
};

enum selprof_switch_mode {
    SELPROF_SWITCH_OFF,
    SELPROF_SWITCH_COUNT,
    SELPROF_SWITCH_AUTO,
    SELPROF_SWITCH_TIME,
    SELPROF_SWITCH_TRACE
};

/* How one function's probes are to run. */
struct selprof_switch {
    uint64_t function;
    uint32_t mode;
    uint32_t metrics; /* a set of enum selprof_metric */
};

/* An executable or shared library with standby probes. */
struct selprof_standby_module {
    const char *catalog, *catalog_end;
    const struct selprof_point *points, *points_end;
    const struct selprof_switch *starts,
        *starts_end; /* of all its functions; one may stand twice */
    const void *trampoline;
    const char *plugin; /* the path of the one that compiled it, which leads to the command */
    /* The runtime's; null at first. */
    void *state;
    struct selprof_standby_module *next;
};

#endif
