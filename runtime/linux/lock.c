/* The lock under which records are made. */
#include <linux/futex.h>
#include <signal.h>

#include "runtime/linux/bus_errors.h"

enum { FREE, TAKEN, AWAITED };

static uint32_t state;
static bool is_short_lock_taken;
static uint64_t holders_mask;

uint64_t port_block_signals(void)
{
    uint64_t blocked = without_bus_errors(UINT64_MAX);
    uint64_t before = 0;
    KERNEL(rt_sigprocmask, SIG_SETMASK, &blocked, &before, sizeof blocked);
    return before;
}

void port_restore_signals(uint64_t mask)
{
    mask = without_bus_errors(mask);
    KERNEL(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

/* Touch the stack that the holder will need, so that an overflow comes while the program can
 * still handle it. */
static __attribute__((noinline)) uint64_t probe_stack_and_block_signals(void)
{
    volatile char depth[1280];
    depth[0] = 0;
    uint64_t mask = port_block_signals(); /* with what a system call needs beyond that */
    (void)depth[0];
    return mask;
}

static bool take_if_free(void)
{
    uint32_t seen = FREE;
    return __atomic_load_n(&state, __ATOMIC_RELAXED) == FREE &&
           __atomic_compare_exchange_n(&state, &seen, TAKEN, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

void port_lock(void)
{
    enum { SPINS = 4000 }; /* a few microseconds: most records take less, and a sleep more */
    uint64_t mask = probe_stack_and_block_signals();
    int spins = 0;
    while (spins < SPINS && !take_if_free())
        spins++;
    while (spins == SPINS && __atomic_exchange_n(&state, AWAITED, __ATOMIC_ACQUIRE) != FREE)
        KERNEL(futex, &state, FUTEX_WAIT_PRIVATE, AWAITED, NULL);
    holders_mask = mask;
}

bool selprof_try_lock(void)
{
    if (!take_if_free())
        return false;
    holders_mask = UINT64_MAX;
    return true;
}

void port_unlock(void)
{
    uint64_t mask = holders_mask;
    /* The sampler must see new records before any plain store that leads to them. */
    __atomic_thread_fence(__ATOMIC_RELEASE);
    if (__atomic_exchange_n(&state, FREE, __ATOMIC_RELEASE) == AWAITED)
        KERNEL(futex, &state, FUTEX_WAKE_PRIVATE, 1);
    port_restore_signals(mask);
}

void selprof_take_short_lock(void)
{
    while (__atomic_exchange_n(&is_short_lock_taken, true, __ATOMIC_ACQUIRE))
        KERNEL(clock_nanosleep, CLOCK_MONOTONIC, 0, &((struct timespec){0, 10000}), NULL);
}

void selprof_drop_short_lock(void)
{
    __atomic_store_n(&is_short_lock_taken, false, __ATOMIC_RELEASE);
}

void selprof_reset_lock(void)
{
    is_short_lock_taken = false;
    state = FREE;
}
