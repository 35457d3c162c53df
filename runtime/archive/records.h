/* The way to the records of an archive and of its source. Where one of these cannot do its job, it
 * does not return, and selprof_add_to_archive() fails. */
#ifndef SELPROF_RUNTIME_ARCHIVE_RECORDS_H
#define SELPROF_RUNTIME_ARCHIVE_RECORDS_H

#include "runtime/archive/table.h"

/* The records of threads lie at fixed offsets, by which a report matches them with a reset's. */
enum { ARCHIVED_THREADS = 128 };

struct archive_start {
    struct selprof_header header;
    struct selprof_thread threads[ARCHIVED_THREADS];
};

struct source {
    char *bytes; /* a private copy, which adding it spoils */
    uint32_t size;
    uint64_t allowance; /* the bytes that may still be read, so that loops end */
    struct selprof_header header;
    uint64_t end; /* of its last process */
    bool has_taken_thread[ARCHIVED_THREADS];
    struct table places; /* by offsets in the source */
};

/* All zeros is an empty one. */
struct archive {
    struct archive_start *start;
    size_t capacity;
    uint32_t thread_count;
    uint64_t calls; /* by which the probes' costs are weighed */
    struct table records;
    struct source source;
    void *escape[5]; /* for __builtin_longjmp */
};

/* What an archive finds by an owner, which is one of its records or 0, and a key. */
enum archived_kind {
    ARCHIVED_COUNTERS = 1, /* by thread and module */
    ARCHIVED_CONTEXT,      /* by thread and flags */
    ARCHIVED_NEST,         /* by key */
    ARCHIVED_BLOCK,        /* by caller, and nest and merging */
    ARCHIVED_HISTOGRAM,    /* by context and function */
    ARCHIVED_SWITCH        /* by function */
};

/* What is known of an offset in the source: the archive's record for it, or for the last, the
 * number of the node's calls that can be seen to be open. */
enum place_kind { PLACE_OF_MODULE = 1, PLACE_OF_THREAD, PLACE_OF_NEST, PLACE_OF_NODE, OPEN_CALLS };

#pragma GCC visibility push(hidden)

__attribute__((noreturn)) void selprof_abandon_archive(struct archive *archive);

/* Take a step's cost from the source's allowance. */
void selprof_spend(struct archive *archive, uint64_t cost);

/* So many bytes of the source. */
void *selprof_from_source(struct archive *archive, uint64_t offset, uint64_t size);

/* Those of a context of the source. */
const struct selprof_frame *selprof_frames_of(struct archive *archive,
                                              const struct selprof_context *from, uint32_t *depth);

/* Turn round a list of the source, whose links lie so far into its records. Gives the oldest. */
selprof_offset selprof_reverse_list(struct archive *archive, selprof_offset newest, size_t link);

/* Zeroed, but for a copy of `head`, if that is not NULL. No record moves while a source is added.
 */
void *selprof_new_record(struct archive *archive, uint64_t size, const void *head,
                         size_t head_size);

/* What follows the attachment of this kind in a list of the archive's; it is made if need be. */
void *selprof_archived_attachment(struct archive *archive, selprof_offset *list,
                                  enum selprof_attachment_kind kind, size_t size);

/* As selprof_table_value() gives them. */
uint32_t *selprof_archived(struct archive *archive, enum archived_kind kind, const void *owner,
                           uint64_t key);
uint32_t *selprof_place(struct archive *archive, enum place_kind kind, uint64_t offset);

#pragma GCC visibility pop

static inline void *in_archive(const struct archive *archive, selprof_offset offset)
{
    return (char *)archive->start + offset;
}

/* An archive's `base` is 0, so this is also the record's selprof_address. */
static inline selprof_offset offset_in(const struct archive *archive, const void *record)
{
    return (const char *)record - (const char *)archive->start;
}

static inline void require(struct archive *archive, bool condition)
{
    if (!condition)
        selprof_abandon_archive(archive);
}

static inline void add_words(void *sums, const void *terms, size_t size)
{
    for (size_t index = 0; index < size / sizeof(uint64_t); index++)
        ((uint64_t *)sums)[index] += ((const uint64_t *)terms)[index];
}

static inline uint64_t smaller(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

static inline uint64_t larger(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

static inline uint64_t excess_of(uint64_t one, uint64_t other)
{
    return one > other ? one - other : 0;
}

#endif
