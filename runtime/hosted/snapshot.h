/* The fork snapshot: the calls that are open at a fork, which go on in the child.
 *
 * Probes keep addresses in registers. So the child's profile is mapped at the same address as its
 * parent's, and has each record that an open call needs at the same offset, without the parent's
 * counts and times. Its own records lie above those, from `inherited_size` on. */
#ifndef SELPROF_RUNTIME_HOSTED_SNAPSHOT_H
#define SELPROF_RUNTIME_HOSTED_SNAPSHOT_H

#include "runtime/hosted/contexts.h"
#include "runtime/hosted/coverage.h"

/* Followed by its frames, and then by the offsets of its blocks, newest first. */
struct saved_context {
    struct context context;
    selprof_offset offset;
    uint32_t block_count;
};

/* It has only what the parent may change after the fork. The child reads the rest from the
 * parent's profile. */
struct fork_snapshot {
    struct profile profile;
    struct thread thread;
    uint64_t fingerprint; /* of the set of records */
    struct coverage coverage;
    uint32_t needed_size; /* they all lie below this */
    bool may_be_in_probe; /* the fork may come from a signal handler */
    struct saved_context *contexts, *contexts_end;
    _Alignas(uint64_t) uint8_t wanted[]; /* a bit for each offset at which a block can lie */
};

static inline struct selprof_frame *frames_of(const struct saved_context *saved)
{
    return (struct selprof_frame *)(saved + 1);
}

static inline selprof_offset *blocks_of(const struct saved_context *saved)
{
    return (selprof_offset *)(frames_of(saved) + saved->context.recorded.depth);
}

static inline struct saved_context *next_saved(const struct saved_context *saved)
{
    return (struct saved_context *)(blocks_of(saved) + round_up(saved->block_count, 2));
}

#pragma GCC visibility push(hidden)

/* With the lock held, before the fork. The snapshot needs memory of this size. */
size_t selprof_fork_snapshot_size(void);
void selprof_take_fork_snapshot(struct fork_snapshot *snapshot, bool may_be_in_probe);

#pragma GCC visibility pop

#endif
