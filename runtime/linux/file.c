#include "runtime/linux/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "runtime/hosted/budget.h"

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

long selprof_set_length(long file, uint64_t length)
{
    return selprof_without_signal(KERNEL(ftruncate, file, length));
}

uint64_t selprof_allowed_capacity(void)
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
    uint64_t capacity = selprof_allowed_capacity();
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
static long lengthen_without_descriptor(uint64_t length)
{
    if (LIBC(getauxval, AT_SECURE, 0) ||
        KERNEL(newfstatat, AT_FDCWD, selprof_file.path, &facts, AT_SYMLINK_NOFOLLOW) ||
        facts.st_ino != selprof_file.inode)
        return -EMFILE;
    return selprof_without_signal(KERNEL(truncate, selprof_file.path, length));
}

long selprof_lengthen_by_path(uint64_t length)
{
    uint64_t present;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &present);
    if (file < 0)
        return file == -EMFILE || file == -ENFILE ? lengthen_without_descriptor(length) : file;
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
