/* The profile's file. As the program could see a descriptor, none is kept while the file can be
 * opened by its path. All of this is called with the lock held. */
#ifndef SELPROF_RUNTIME_LINUX_FILE_H
#define SELPROF_RUNTIME_LINUX_FILE_H

#include <limits.h>
#include <sys/stat.h>

#include "runtime/linux/mapping.h"

enum storage {
    STORAGE_MEMORY, /* there is no file, but the probes still need memory to count in */
    STORAGE_OWN,    /* a file that no other process uses */
    STORAGE_SHARED  /* see shared_file.h */
};

#pragma GCC visibility push(hidden)

extern struct file {
    enum storage storage;
    uint64_t length;    /* that the profile may fill now */
    uint64_t committed; /* the profile's own records have disk blocks up to here */
    uint64_t hole_size; /* by which a file of its own is shorter than the profile */
    uint64_t inode;
    uint64_t created_unix_ns;
    bool is_private;  /* the disk is full, and stores no longer reach the file */
    bool needs_trim;  /* this process has made it longer than the profile */
    bool is_reserved; /* it was made long in advance, as it may never grow again */
    char path[PATH_MAX];
} selprof_file;

/* Have the kernel rewrite a word as it is. Where a store would raise SIGBUS, this only fails. */
bool selprof_try_store(void *word);

/* The user's limit on the length of files, as last read, if it is less. */
uint64_t selprof_allowed_length(uint64_t wanted);
/* The longest that a profile may become in a file of its own. */
uint64_t selprof_allowed_capacity(void);

/* These give 0 or a negative errno. */
long selprof_set_length(long file, uint64_t length);
long selprof_lengthen_by_path(uint64_t length);

/* These give a descriptor, or a negative errno. The first also sets selprof_file, for a profile
 * whose own records will start at the offset given, and whose `hole_size` is set. */
long selprof_create_profile_file(const char *program, uint64_t unix_ns, uint32_t start);
long selprof_reopen_file(const char *path, uint64_t inode, uint64_t *length);

/* Write the path of another file in the run's folder, in PATH_MAX bytes. */
struct text selprof_path_in_run(char *path, const char *name);
const char *selprof_own_file_name(void);

/* Go on without a file, and say why. */
bool selprof_fall_back_to_memory(long error);

/* How far the storage is to stay ahead of the profile. */
uint64_t selprof_headroom(void);

/* The profile may fill this much from now on. */
void selprof_set_usable_length(uint64_t length);

#pragma GCC visibility pop

#endif
