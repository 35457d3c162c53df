/* The updates of runtime/hosted/os.h, where only an atomic one is safe from signals. */
#ifndef SELPROF_RUNTIME_LINUX_MACHINES_ATOMIC_H
#define SELPROF_RUNTIME_LINUX_MACHINES_ATOMIC_H

#include <stdbool.h>
#include <stdint.h>

static inline void port_add(uint64_t *word, uint64_t amount)
{
    __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
}

static inline bool port_add_and_test(uint64_t *word, uint64_t amount)
{
    return (int64_t)__atomic_add_fetch(word, amount, __ATOMIC_RELAXED) < 0;
}

static inline void port_set_bits(uint64_t *word, uint64_t bits)
{
    __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

static inline void port_clear_bits(uint64_t *word, uint64_t bits)
{
    __atomic_fetch_and(word, ~bits, __ATOMIC_RELAXED);
}

static inline uint64_t port_fetch_and_increment(uint64_t *word)
{
    return __atomic_fetch_add(word, 1, __ATOMIC_RELAXED);
}

static inline bool port_compare_and_swap(uint64_t *word, uint64_t seen, uint64_t wanted)
{
    return __atomic_compare_exchange_n(word, &seen, wanted, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}

static inline uint32_t port_high_half(const uint64_t *word)
{
    return *word >> 32;
}

#endif
