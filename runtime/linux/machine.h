/* What depends on the processor. Each has a folder in machines/, or else takes portable/. Its
 * processor.h has what runtime/hosted/os.h asks for, and:
 *
 *   kernel_call()              a system call that leaves errno alone; a failure is a negative errno
 *   CYCLES_FLAG                the selprof_profile_flag that names port_cycles()
 *   read_processor_counter()   a hardware counter by its index; false if there is no way
 *   SECCOMP_ARCHITECTURE       as a filter of system calls sees it
 *   runs_on_valgrind()
 *   has_thread_pointer(), set_thread_pointer()   only where probes are in line */
#ifndef SELPROF_RUNTIME_LINUX_MACHINE_H
#define SELPROF_RUNTIME_LINUX_MACHINE_H

#include <linux/audit.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>

#include "abi/profile.h"

enum { RAW_STACK_SIZE = 16384 };

/* See identity.h. */
struct identity {
    uint64_t space; /* in which the number means one process: a boot, and a PID namespace */
    uint32_t pid;   /* 0 if it is unknown */
};

struct port_profile {
    uint64_t sample_cost_ns;  /* in processor time */
    struct identity identity; /* of the latest process */
    /* The process that may have this profile reused, and the `start` of its own; or 0. */
    struct identity lender;
    uint64_t lender_start;
    uint64_t lent_at;           /* when a child was last given a file that exists already; or 0 */
    uint32_t has_unknown_users; /* other processes count here too, and may outlive that one */
    selprof_offset children, next_child_to_try; /* see children.c */
    uint32_t retired_children, retired_size;
    /* In the first profile of a shared file, in SELPROF_EXTENT_UNIT: how much of the file is taken,
     * and a length that it is known to have. Otherwise 0. */
    uint32_t taken_units, file_units;
};

#pragma GCC visibility push(hidden)

/* clock.c */
extern bool selprof_has_cycle_counter;
uint64_t selprof_system_clock(void);

/* Whether port_cycles() keeps one rate, and agrees between processors. */
bool selprof_can_trust_cycles(void);

/* The offset of the shared runtime's thread-local variables from the thread pointer; or 0 if the
 * loader gave them no static storage. It does not touch them. */
intptr_t selprof_find_static_tls(void);

/* Call into libc or the program, which may use registers that a probe's caller still needs. Of
 * the result, only as many bits hold as the function gives. */
uint64_t selprof_call_libc(void (*function)(void), long first, long second);

/* Start the one thread that libc knows nothing of, with signals blocked. `function` must sleep at
 * least once, then make only system calls that succeed, and never return. */
long selprof_clone(unsigned long flags, void *stack_top, uint32_t *tid, void (*function)(void));

/* Whether the calling thread may start it. */
bool selprof_may_clone(void);

/* That thread sleeps, for at most LONGEST_SLEEP_NS. It may wake early, when the word is not 0. */
void selprof_sleep(const uint32_t *word, const struct timespec *time);

/* Whether the program's filters allow that. */
bool selprof_may_sleep(void);

#pragma GCC visibility pop

#include "processor.h"

static inline bool port_clock_is_cycles(void)
{
    return CYCLES_FLAG != 0 && selprof_has_cycle_counter;
}

static inline uint64_t port_clock(void)
{
    return port_clock_is_cycles() ? port_cycles() : selprof_system_clock();
}

static inline uint64_t port_call_counter(void *counter)
{
    return selprof_call_libc((void (*)(void))counter, 0, 0);
}

#endif
