/* What the hosted runtime needs from the operating system: these functions, and a machine.h, which
 * has the few things that must be inline:
 *
 * - struct port_profile: what the port keeps behind the profile's header.
 * - PORT_HAS_INLINE_PROBES: false if all probes are those of abi/called.h.
 * - PORT_PROBE: the calling convention of what probes call.
 * - port_clock(): ticks. If port_clock_is_cycles(), port_cycles() gives them faster.
 * - port_add(), port_fetch_and_increment(), port_set_bits(), port_clear_bits() and
 *   port_compare_and_swap(): updates that a signal or interrupt cannot divide.
 * - port_add_and_test(): port_add(), which gives the top bit of the sum.
 * - port_high_half(): the upper 32 bits of a word that a probe has just updated.
 * - port_thread_pointer(): an address at a fixed distance from the thread's static storage.
 * - port_point_is_awake(), port_set_point(): read and write a patch point, which may be running.
 * - port_points_reach(): whether all points in a range of addresses can call a trampoline.
 * - port_call_counter(): calls the program's own counter, from within a probe.
 *
 * Any of them may be called from a signal handler or from within the program's malloc. */
#ifndef SELPROF_RUNTIME_HOSTED_OS_H
#define SELPROF_RUNTIME_HOSTED_OS_H

#include <stdbool.h>
#include <stddef.h>

#include "abi/profile.h"
#include "machine.h"

/* For a variable of a kilobyte or more, or a buffer that is seldom used. The link puts these last,
 * so that all others share a page and a fork has only that to copy. */
#define LARGE __attribute__((section(".bss.large")))

struct address_range {
    uintptr_t low, size;
};

/* Keeps out other threads and this thread's signal handlers. Does not nest. */
void port_lock(void);
void port_unlock(void);

/* Keeps out only the handlers. The second takes what the first gave. */
uint64_t port_block_signals(void);
void port_restore_signals(uint64_t mask);

/* Read a set of the calling thread's metrics into `values`, by enum selprof_metric. Gives the set
 * that it could read, and sets `errors` for the others. Adds to `*missed_ns` how long the
 * thread has run in all while one of those hardware counters did not. */
unsigned port_read_metrics(unsigned metrics, uint64_t *values, uint8_t *errors,
                           uint64_t *missed_ns);

/* Empty all slots, so that the next look-up of every nest misses. Probes may run meanwhile. */
void port_clear_slots(void);

/* All addresses if the stack cannot be found. */
struct address_range port_thread_stack(void);
bool port_is_on_signal_stack(void);

/* Zeroed memory outside the profile, or NULL. */
void *port_private_memory(size_t size);
void port_free_private_memory(void *memory, size_t size);

struct thread;

/* A thread's processor clock; 0 if it cannot be read. The sampler uses the second. */
uint64_t port_thread_cpu_ns(const struct thread *thread);
uint64_t port_peek_at_cpu_ns(const struct thread *thread);
uint64_t port_process_cpu_ns(void);

/* The number of the processor that the calling thread is on; 0 if that is unknown. */
uint32_t port_processor(void);

/* A word that each thread has, and that is 0 at first. It takes no thread-local storage. */
struct thread_word {
    intptr_t tls_offset; /* from the thread pointer */
    unsigned key;
};

/* Fails if there is none to be had. */
bool port_new_thread_word(struct thread_word *word);
void port_set_thread_word(struct thread_word word, uintptr_t value);

/* The rest are called with the lock held. */

/* Map the profile and the slots below it, begin it and calibrate the probes. Also sets
 * selprof_slots_below, and the variables of budget.h. */
bool port_open_profile(void);

/* Make the profile safe to write from its present size up to this one. Tells the user when it
 * cannot. May change the budget. */
bool port_extend_profile(uint64_t size);

/* Make bytes within the profile's size safe to read and write. They keep their values. */
bool port_commit(selprof_offset start, uint64_t size);

/* Let port_set_point() write in this range, until the second is called. Gives 0 or an errno. */
int port_open_code(struct address_range range);
void port_close_code(void);

/* Leaves the name as it is if it cannot be read. */
void port_read_thread_name(char name[SELPROF_THREAD_NAME]);

/* The record now stands for the calling thread. */
void port_adopt_thread(struct thread *thread);
bool port_thread_is_gone(const struct thread *thread);

/* Have selprof_sample called often from now on, until calls have become rare. */
bool port_start_sampler(void);

#endif
