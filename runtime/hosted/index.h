/* A context's hash table, from a key in two parts to one of its records. */
#ifndef SELPROF_RUNTIME_HOSTED_INDEX_H
#define SELPROF_RUNTIME_HOSTED_INDEX_H

#include "runtime/hosted/arena.h"

#pragma GCC visibility push(hidden)

struct context;

struct index_key {
    uint64_t hash;
    selprof_offset scope; /* a block's anchor, or one of the values below */
};

enum { SCOPE_TOP, SCOPE_MERGED, SCOPE_NEST, SCOPE_HISTOGRAM };

/* Needs no lock: a signal handler that grows the table leaves the old one whole. */
void *selprof_index_find(const struct context *context, struct index_key key);

/* With the lock held: the memory of a new record under the key, or NULL. */
void *selprof_index_add(struct context *context, struct index_key key, struct chunk *chunk,
                        uint64_t size);

#pragma GCC visibility pop

#endif
