/* The profile that is being added to a model. */
#ifndef SELPROF_CLI_MODEL_ORIGIN_H
#define SELPROF_CLI_MODEL_ORIGIN_H

#include "cli/model/error_bound.h"

struct merge {
    struct model *model;
    const struct profile *profile;
    struct calibration calibration;
    uint64_t end; /* in ticks */
    double elapsed_ns;
    struct process_identity where;
    GHashTable *comparisons;  /* see extrapolation.h */
    GHashTable *switched_off; /* the ids of the functions that a survey found too hot; or NULL */
};

static inline uint64_t merge_unix_ns(const struct merge *merge, uint64_t ticks)
{
    const struct selprof_header *header = &merge->profile->header;
    double since_ns = (MAX(ticks, header->start) - header->start) * merge->calibration.ns_per_tick;
    return header->start_unix_ns + (uint64_t)fmin(since_ns, 0x1p62);
}

static inline bool is_switched_off(const struct merge *merge, uint64_t function)
{
    return merge->switched_off && g_hash_table_contains(merge->switched_off, &function);
}

#endif
