/* Finding the files of this program, in the run's folder, that nothing will write to again. */
#ifndef SELPROF_RUNTIME_LINUX_ENDED_FILES_H
#define SELPROF_RUNTIME_LINUX_ENDED_FILES_H

#include <limits.h>

#include "runtime/linux/layout.h"

/* Archiving takes a few times a profile's size in memory, which a program must be able to spare. */
#define MAX_ARCHIVED_SIZE (UINT32_C(128) << 20)

struct listed_file {
    uint64_t start, key;   /* see selprof_absorbed_key() */
    uint64_t lender_start; /* of the profile that may have it reused; or 0 */
    uint64_t inode, length, changed_unix_ns;
    uint32_t mode;
    bool is_own; /* the user's, and under no other name */
    bool is_finished, was_reset;
    char name[NAME_MAX + 1];
};

/* The program's files in one folder. */
struct listing {
    long folder;
    const char *program, *prefix;
    struct listed_file *files;
    struct listed_file **by_age; /* the oldest first */
    uint32_t count, capacity;
};

#pragma GCC visibility push(hidden)

/* Fill in the files' names. Fails if the folder has more visible files than `capacity`. */
bool selprof_list_files(struct listing *listing);

/* Fill in the rest, and remove abandoned files. A finished file is the user's own. */
void selprof_find_finished_files(struct listing *listing);

/* Gives a descriptor or a negative errno, and sets the members from `inode` to `is_own`. */
long selprof_open_listed_file(long folder, struct listed_file *file);

/* A private copy of the profile at a position in the file; or NULL. It has `recorded.size` bytes,
 * and its process has ended. */
struct profile *selprof_load_profile(long descriptor, uint32_t position);

#pragma GCC visibility pop

#endif
