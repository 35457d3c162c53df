/* The profile's file. No descriptor is kept, as the program could see or close it: the file is
 * opened by its path when it has to grow. All of this is called with the lock held. */
#ifndef SELPROF_RUNTIME_LINUX_FILE_H
#define SELPROF_RUNTIME_LINUX_FILE_H

#include <limits.h>
#include <sys/stat.h>

#include "runtime/linux/mapping.h"

enum storage {
    STORAGE_MEMORY,   /* there is no file, but the probes still need memory to count in */
    STORAGE_GROWING,  /* a file of its own */
    STORAGE_RESERVED, /* its own, made long in advance because the path may cease to work */
    STORAGE_EMBEDDED, /* a part of an ancestor's reserved file */
    STORAGE_PACKED    /* either of those, at exit: it cannot grow */
};

#pragma GCC visibility push(hidden)

extern struct file {
    enum storage storage;
    uint64_t length;    /* that the profile may fill now */
    uint64_t committed; /* the profile's own records have disk blocks up to here */
    uint64_t position;  /* of the profile in the file */
    uint64_t inode;
    uint64_t created_unix_ns;
    bool is_private; /* the disk is full, and stores no longer reach the file */
    bool needs_trim; /* this process has made it longer than the profile */
    char path[PATH_MAX];
} selprof_file;

/* A reserved file has a length that no other has. Its process may have given up privileges, and
 * with them any means to change that length. */
static inline bool is_reserved_length(uint64_t length)
{
    return length % PAGE;
}

/* A child's file keeps this bit of its mode when it has been reserved, and then packed. */
enum { MODE_KEPT_APART = S_ISVTX };

struct file_status {
    uint64_t length;
    uint32_t mode;
};

/* Have the kernel rewrite a word as it is. Where a store would raise SIGBUS, this only fails. */
bool selprof_try_store(void *word);

/* The user's limit on the length of files, if it is less. */
uint64_t selprof_allowed_length(uint64_t wanted);
long selprof_set_length(long file, uint64_t length);

/* These give a descriptor, or a negative errno. The first also sets selprof_file, for a profile
 * whose own records will start at the offset given. */
long selprof_create_profile_file(const char *program, uint64_t unix_ns, uint32_t start);
long selprof_reopen_file(const char *path, uint64_t inode, struct file_status *found);

/* Go on without a file, and say why. */
bool selprof_fall_back_to_memory(long error);

/* Cut off the unused end of an open file, unless it holds embedded profiles. Gives whether it did.
 */
bool selprof_trim(long file, struct profile *profile, uint64_t length);

#pragma GCC visibility pop

#endif
