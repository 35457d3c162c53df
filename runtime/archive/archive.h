/* An archive: one profile with the summed figures of many ended processes. It is built in private
 * memory, and no process ever counts in it.
 *
 * The profile that is being added is the *source*. Its process may have been less privileged than
 * this one, so nothing in it is trusted, and no record of it is used before it has been checked. */
#ifndef SELPROF_RUNTIME_ARCHIVE_ARCHIVE_H
#define SELPROF_RUNTIME_ARCHIVE_ARCHIVE_H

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

#pragma GCC visibility push(hidden)

/* Fails if the source is damaged or memory is short. The archive is then fit only to be freed. */
bool selprof_add_to_archive(struct archive *archive, void *profile, uint32_t size);

/* Name the files that the archive replaces, by their selprof_absorbed_key(). */
bool selprof_list_absorbed(struct archive *archive, const uint64_t *keys, uint32_t count);

/* Leaves it empty. */
void selprof_free_archive(struct archive *archive);

#pragma GCC visibility pop

#endif
