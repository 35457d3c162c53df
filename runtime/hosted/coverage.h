/* Roughly where some records lie: a profile is cut into 64 parts, with a bit for each. */
#ifndef SELPROF_RUNTIME_HOSTED_COVERAGE_H
#define SELPROF_RUNTIME_HOSTED_COVERAGE_H

#include <stdint.h>

enum { COVERAGE_PARTS = 64, SMALLEST_PART_BITS = 18 };

struct coverage {
    uint64_t parts;
    uint32_t halvings; /* each has joined the parts in pairs */
};

static inline uint64_t part_size(struct coverage coverage)
{
    return UINT64_C(1) << (SMALLEST_PART_BITS + coverage.halvings);
}

/* The same, in parts of at least this size. */
static inline struct coverage coarsened(struct coverage coverage, uint64_t size)
{
    for (; part_size(coverage) < size; coverage.halvings++) {
        uint64_t pairs = 0;
        for (uint64_t left = coverage.parts; left; left &= left - 1)
            pairs |= UINT64_C(1) << __builtin_ctzll(left) / 2;
        coverage.parts = pairs;
    }
    return coverage;
}

static inline void cover(struct coverage *coverage, uint64_t start, uint64_t end)
{
    *coverage = coarsened(*coverage, (end + COVERAGE_PARTS - 1) / COVERAGE_PARTS);
    unsigned bits = SMALLEST_PART_BITS + coverage->halvings;
    for (uint64_t part = start >> bits; part << bits < end; part++)
        coverage->parts |= UINT64_C(1) << part;
}

static inline struct coverage united(struct coverage one, struct coverage other)
{
    one = coarsened(one, part_size(other));
    one.parts |= coarsened(other, part_size(one)).parts;
    return one;
}

#endif
