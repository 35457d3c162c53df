#include "runtime/linux/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "runtime/hosted/budget.h"
#include "runtime/linux/descriptor.h"
#include "runtime/linux/full_disk.h"
#include "runtime/linux/shared_file.h"

/* Between the small variables and the large ones, as a child changes only its start. */
__attribute__((section(".bss.file"))) struct file selprof_file;

static struct stat64 facts; /* too large for the stack of a probe */

uint64_t selprof_allowed_length(uint64_t wanted)
{
    static uint64_t longest = RLIM64_INFINITY; /* a filter may refuse to tell it again */
    struct rlimit64 limit;
    if (!KERNEL(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit) && limit.rlim_cur != longest)
        longest = limit.rlim_cur;
    return longest < wanted ? longest & ~(PAGE - 1) : wanted;
}

bool selprof_try_store(void *word)
{
    static uint32_t unused;
    return KERNEL(futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, 0, word,
                  FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0)) != -EFAULT;
}

/* A store into a page that the disk has no space for raises SIGBUS. The kernel's store only fails,
 * so it makes the first one. */
static long commit(uint64_t start, uint64_t end)
{
    enum { POPULATE_WRITE = 23 }; /* since Linux 5.14 */
    if (selprof_file.storage == STORAGE_MEMORY)
        return 0;
    if (selprof_file.is_private)
        return -ENOSPC;
    start &= ~(PAGE - 1);
    long result = KERNEL(madvise, selprof_mapping.memory + start, end - start, POPULATE_WRITE);
    /* This is slow while many threads wait. */
    for (bool is_lacking = result; is_lacking && result != -EFAULT && start < end; start += PAGE)
        result = selprof_try_store(selprof_mapping.memory + start) ? 0 : -EFAULT;
    return result == -EFAULT ? -ENOSPC : 0;
}

bool port_commit(selprof_offset start, uint64_t size)
{
    return !commit(start, start + size);
}

long selprof_set_length(long file, uint64_t length)
{
    return selprof_without_signal(KERNEL(ftruncate, file, length));
}

static uint64_t allowed_capacity(void)
{
    return selprof_allowed_length(selprof_mapping.max_size - selprof_file.hole_size) +
           selprof_file.hole_size;
}

const char *selprof_own_file_name(void)
{
    const char *name = selprof_file.path;
    for (const char *next = name; *next; next++)
        name = *next == '/' ? next + 1 : name;
    return name;
}

struct text selprof_path_in_run(char *path, const char *name)
{
    struct text text = {path, PATH_MAX, selprof_own_file_name() - selprof_file.path};
    selprof_copy(path, selprof_file.path, text.length);
    selprof_append(&text, name);
    return text;
}

long selprof_create_profile_file(const char *program, uint64_t unix_ns, uint32_t start)
{
    struct text path = {selprof_file.path, sizeof selprof_file.path, 0};
    long file = selprof_create_file(program, unix_ns, &path);
    if (file < 0)
        return file;
    selprof_inspect_disk(file);
    uint64_t capacity = allowed_capacity();
    uint64_t length = in_whole_pages(round_up(start + MIN_HEADROOM, LARGEST_PAGE));
    length = length < capacity ? length : capacity;
    long error =
        length <= start ? -EFBIG : selprof_set_length(file, length - selprof_file.hole_size);
    if (error || (error = KERNEL(fstat, file, &facts)) || (error = selprof_grow_mapping(length))) {
        KERNEL(close, file);
        KERNEL(unlinkat, AT_FDCWD, selprof_file.path, 0);
        return error;
    }
    selprof_capacity = capacity;
    selprof_file.storage = STORAGE_OWN;
    selprof_file.length = length;
    selprof_file.committed = start;
    selprof_file.inode = facts.st_ino;
    selprof_file.created_unix_ns = ns_of(facts.st_ctim);
    selprof_file.needs_trim = true;
    return file;
}

/* The path may lead elsewhere by now. */
long selprof_reopen_file(const char *path, uint64_t inode, uint64_t *length)
{
    long file = KERNEL(openat, AT_FDCWD, path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return file;
    if (KERNEL(fstat, file, &facts) || facts.st_ino != inode) {
        KERNEL(close, file);
        return -ENOENT;
    }
    *length = facts.st_size;
    return file;
}

long selprof_open_own_file(uint64_t *length)
{
    long kept = selprof_kept_descriptor();
    *length = selprof_file.length - selprof_file.hole_size;
    return kept ? kept : selprof_reopen_file(selprof_file.path, selprof_file.inode, length);
}

void selprof_close_own_file(long file)
{
    if (!file || file != selprof_kept_number)
        KERNEL(close, file);
}

bool selprof_fall_back_to_memory(long error)
{
    selprof_warn(selprof_file.path[0] ? selprof_file.path : "a profile", error);
    selprof_file.storage = STORAGE_MEMORY;
    selprof_file.length = selprof_mapping.size;
    selprof_capacity = selprof_mapping.max_size;
    return !selprof_map_guarded(-1, NULL);
}

/* For a process that has used up its descriptors. A privileged one must not risk that the path
 * changes between the two calls. */
static long lengthen_by_path(uint64_t length)
{
    if (LIBC(getauxval, AT_SECURE, 0) ||
        KERNEL(newfstatat, AT_FDCWD, selprof_file.path, &facts, AT_SYMLINK_NOFOLLOW) ||
        facts.st_ino != selprof_file.inode)
        return -EMFILE;
    return selprof_without_signal(KERNEL(truncate, selprof_file.path, length));
}

static long lengthen(uint64_t length)
{
    if (selprof_file.storage == STORAGE_SHARED)
        return selprof_extend_to(length);
    length -= selprof_file.hole_size;
    if (selprof_kept_descriptor())
        return selprof_lengthen_kept_file(selprof_file.length - selprof_file.hole_size, length);
    uint64_t present;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &present);
    if (file < 0)
        return file == -EMFILE || file == -ENFILE ? lengthen_by_path(length) : file;
    long error = length > present ? selprof_set_length(file, length) : 0;
    KERNEL(close, file);
    return error;
}

/* Valgrind's search for leaks would take a fault on each readable word past the file's end. */
void selprof_set_usable_length(uint64_t length)
{
    selprof_file.length = length;
    if (!runs_on_valgrind() || selprof_file.storage == STORAGE_MEMORY)
        return;
    length = round_up(length, LARGEST_PAGE);
    KERNEL(mprotect, selprof_mapping.memory, length, PROT_READ | PROT_WRITE);
    KERNEL(mprotect, selprof_mapping.memory + length, selprof_mapping.size - length, PROT_NONE);
}

long selprof_grow_storage(uint64_t length)
{
    if (selprof_file.is_private)
        return -ENOSPC;
    uint64_t capacity =
        selprof_file.storage == STORAGE_OWN ? allowed_capacity() : selprof_mapping.max_size;
    bool has_exited = selprof_profile->flags & SELPROF_PROFILE_EXITED;
    uint64_t wanted = in_whole_pages(has_exited ? length : round_up(length, SELPROF_EXTENT_UNIT));
    length = wanted < capacity ? wanted : capacity;
    long error = 0;
    if (length > selprof_file.length && !(error = selprof_grow_mapping(length)) &&
        !(selprof_file.storage != STORAGE_MEMORY && (error = lengthen(length)))) {
        selprof_set_usable_length(length);
        selprof_file.needs_trim = true;
    }
    selprof_capacity = error || capacity < selprof_file.length ? selprof_file.length : capacity;
    if (error || wanted <= selprof_file.length)
        return error;
    return capacity < selprof_mapping.max_size ? -EFBIG : -EOVERFLOW;
}

/* Should growth ever fail, the budget then still has space for the counts. After exit() a file of
 * its own has been trimmed, and takes only what is needed. */
uint64_t selprof_headroom(void)
{
    bool is_shared = selprof_file.storage == STORAGE_SHARED;
    if (!is_shared && selprof_profile->flags & SELPROF_PROFILE_EXITED)
        return 0;
    uint64_t least = is_shared ? MIN_SHARED_HEADROOM : MIN_HEADROOM;
    return used_size() > least ? used_size() : least;
}

static long grow(uint64_t size)
{
    uint64_t headroom = selprof_headroom();
    if (size + headroom / 2 <= selprof_file.length)
        return 0;
    long error = selprof_grow_storage(size + headroom);
    return size <= selprof_file.length ? 0 : error;
}

bool port_extend_profile(uint64_t size)
{
    long error = grow(size);
    if (!error && size > selprof_file.committed) {
        error = commit(selprof_file.committed, size);
        /* A child that is still starting must fail, so that its parent learns of it. */
        if (error && selprof_profile->magic[0] && selprof_leave_disk())
            error = 0;
        if (!error)
            selprof_file.committed = round_up(size, PAGE);
    }
    if (error)
        selprof_warn(selprof_file.path, error);
    selprof_update_budget();
    return !error;
}

bool selprof_trim(long file, const struct profile *profile, uint64_t length, uint64_t hole_size)
{
    uint64_t size = in_whole_pages(profile->recorded.size) - hole_size;
    return !selprof_is_stale(length) && !profile->port.taken_units && size <= length &&
           !selprof_set_length(file, size);
}

void selprof_trim_file(void)
{
    if (!selprof_file.needs_trim || selprof_file.is_private || selprof_file.storage != STORAGE_OWN)
        return;
    uint64_t length;
    long file = selprof_open_own_file(&length);
    if (file < 0)
        return;
    if (selprof_trim(file, profile_state, length, selprof_file.hole_size))
        selprof_set_usable_length(in_whole_pages(selprof_profile->size));
    selprof_close_own_file(file);
}
