/* The mapped file. It is made at its full length, sparse, and its descriptor is closed at once:
 * so it keeps growing whatever the program does to its descriptors, root or privileges. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>

#include "runtime/linux/system.h"

#define PAGE UINT64_C(4096)
#define LARGEST_PAGE (UINT64_C(64) << 10)
#define DEFAULT_LIMIT (UINT64_C(64) << 20)
#define MIN_LIMIT (UINT64_C(64) << 10)
#define MAX_LIMIT (UINT64_C(1000) << 20)

static struct {
    char *memory;
    uint64_t mapped;    /* bytes of address space */
    uint64_t length;    /* of the file */
    uint64_t committed; /* bytes known to have disk blocks */
    uint64_t inode;     /* 0 where there is no file, and the profile is only memory */
    uint64_t created_unix_ns;
    char path[PATH_MAX];
} profile;

static uint64_t whole_pages(uint64_t size)
{
    return (size + PAGE - 1) & ~(PAGE - 1);
}

/* 0 if the setting makes no sense. */
static uint64_t chosen_limit(void)
{
    const char *text = selprof_environment(SELPROF_SIZE_VARIABLE);
    if (!text)
        return DEFAULT_LIMIT;
    uint64_t limit = 0;
    for (; *text >= '0' && *text <= '9' && limit <= MAX_LIMIT; text++)
        limit = limit * 10 + (*text - '0');
    for (int i = 0; i < 3 && limit <= MAX_LIMIT; i++) {
        if ((*text | ' ') == "kmg"[i]) {
            limit <<= 10 * (i + 1);
            text += 1 + (text[1] == 'i');
            text += (*text | ' ') == 'b';
            break;
        }
    }
    return *text || limit < MIN_LIMIT || limit > MAX_LIMIT ? 0 : limit & ~(PAGE - 1);
}

static uint64_t allowed_length(void)
{
    struct rlimit64 limit = {RLIM64_INFINITY, RLIM64_INFINITY};
    KERNEL(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur < profile.mapped ? limit.rlim_cur & ~(PAGE - 1) : profile.mapped;
}

/* A store into a page that the disk has no space for raises SIGBUS. The kernel's store only
 * fails, so it makes the first one: past a header's magic, which must stay blank until it is whole.
 */
static long commit(uint64_t size)
{
    for (; profile.committed < size; profile.committed += PAGE) {
        struct timespec *first = (struct timespec *)(profile.memory + profile.committed) + 1;
        long error = KERNEL(clock_getres, CLOCK_MONOTONIC, first);
        if (error && error != -ENOSYS) /* under a filter it can only try */
            return error;
        *first = (struct timespec){0};
    }
    return 0;
}

static long map_anonymous(uint64_t address, uint64_t size, int protection, int flags)
{
    return KERNEL(mmap, address, size, protection,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

void *port_private_memory(size_t size)
{
    long memory = map_anonymous(0, size, PROT_READ | PROT_WRITE, 0);
    return has_failed(memory) ? NULL : at_address(memory);
}

static uint64_t size_of_slots(void)
{
    return (profile.mapped + SELPROF_SLOT_WINDOW + LARGEST_PAGE - 1) & ~(LARGEST_PAGE - 1);
}

/* Address space for the profile, and memory for the slots at their fixed offset below it. */
static long reserve_addresses(void)
{
    uint64_t slots_size = size_of_slots();
    /* Where the runtime alone looks them up, they can leave a small address space in one piece. */
    uintptr_t below = selprof_slots_below =
        PORT_HAS_INLINE_PROBES ? SELPROF_SLOTS_BELOW : slots_size;
    long start = map_anonymous(0, profile.mapped, PROT_NONE, 0);
    if (has_failed(start))
        return start;
    long slots = map_anonymous(start - below, slots_size, PROT_READ | PROT_WRITE, 0);
    if (slots != (long)(start - below)) {
        /* This way always works, unless the address space is limited. */
        KERNEL(munmap, start, profile.mapped);
        KERNEL(munmap, slots, slots_size);
        if (has_failed(slots = map_anonymous(0, below + profile.mapped, PROT_NONE, 0)))
            return slots;
        start = (long)(slots + below);
        KERNEL(munmap, slots + slots_size, below - slots_size);
        slots = map_anonymous(slots, slots_size, PROT_READ | PROT_WRITE, MAP_FIXED);
        if (has_failed(slots))
            return slots;
    }
    /* A huge page would be cleared, and copied at each fork, for the sake of a few slots. */
    KERNEL(madvise, slots, slots_size, MADV_NOHUGEPAGE);
    profile.memory = at_address(start);
    return 0;
}

static long map(long file)
{
    int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    long result = KERNEL(mmap, profile.memory, profile.mapped, PROT_READ | PROT_WRITE,
                         flags | MAP_FIXED, file, 0);
    if (has_failed(result))
        return result;
    /* Reading ahead would fill the page cache with the zeros of a file that is nearly all hole. */
    KERNEL(madvise, profile.memory, profile.mapped, MADV_RANDOM);
    return 0;
}

static long write_pages(long file, const struct fork_snapshot *snapshot)
{
    /* Backwards, so that the header comes last, and no reader sees a part of the rest. */
    for (uint64_t end = profile.committed, start; end; end = start) {
        bool is_kept = snapshot->pages[end / PAGE - 1];
        for (start = end - PAGE; start > PAGE && snapshot->pages[start / PAGE - 1] == is_kept;)
            start -= PAGE;
        /* Unlike pwrite, this takes its offset in the same way on every machine. */
        const struct iovec pages = {snapshot->image + start, end - start};
        long written = is_kept ? KERNEL(pwritev, file, &pages, 1, start, 0) : 0;
        if (is_kept && written != (long)(end - start))
            return written < 0 ? written : -ENOSPC;
    }
    return 0;
}

static long fill_file(long file, const struct fork_snapshot *snapshot)
{
    static struct stat64 status;
    profile.length = allowed_length();
    if (!profile.length || profile.length < profile.committed)
        return -EFBIG;
    long error = selprof_without_signal(KERNEL(ftruncate, file, profile.length));
    if (error || (snapshot && (error = write_pages(file, snapshot))) || (error = map(file)) ||
        (error = commit(PAGE)) || (error = KERNEL(fstat, file, &status)))
        return error;
    profile.inode = status.st_ino;
    profile.created_unix_ns = ns_of(status.st_ctim);
    return 0;
}

/* With no file, the probes still need memory to count in. */
static bool make_memory(const char *program, uint64_t unix_ns, long error,
                        const struct fork_snapshot *snapshot)
{
    struct text path = {profile.path, sizeof profile.path, 0};
    long file = error ? error : selprof_create_file(program, unix_ns, &path);
    profile.inode = 0;
    error = file < 0 ? file : fill_file(file, snapshot);
    if (file >= 0)
        KERNEL(close, file);
    if (!error)
        return true;
    selprof_warn(path.length ? profile.path : "a profile", error);
    if (file >= 0)
        KERNEL(unlinkat, AT_FDCWD, profile.path, 0);
    profile.length = profile.mapped;
    if (map(-1))
        return false;
    for (uint64_t start = 0; snapshot && start < profile.committed; start += PAGE) {
        if (snapshot->pages[start / PAGE])
            selprof_copy(profile.memory + start, snapshot->image + start, PAGE);
    }
    return true;
}

static void describe_process(struct selprof_header *header, uint64_t unix_ns)
{
    header->pid = KERNEL(getpid);
    header->parent_pid = KERNEL(getppid);
    header->rank = *selprof_rank();
    header->start_unix_ns = unix_ns;
    header->size_limit = profile.length;
}

static void name_program(struct text *name)
{
    const char *base = at_address(LIBC(getauxval, AT_EXECFN, 0));
    for (const char *next = base; next && *next; next++) {
        if (*next == '/')
            base = next + 1;
    }
    selprof_append(name, base ? base : "program");
}

struct selprof_header *port_open_profile(void)
{
    static char program[sizeof selprof_profile->program];
    static struct utsname system;
    selprof_choose_clock();
    name_program(&(struct text){program, sizeof program, 0});
    uint64_t unix_ns = selprof_unix_ns();
    uint64_t limit = chosen_limit();
    profile.mapped = limit ? limit : DEFAULT_LIMIT;
    long error = reserve_addresses();
    if (error)
        selprof_warn("a profile", error);
    if (error || !make_memory(program, unix_ns, limit ? 0 : -EDOM, NULL))
        return NULL;

    struct selprof_header *header = (struct selprof_header *)profile.memory;
    describe_process(header, unix_ns);
    header->created_unix_ns = profile.created_unix_ns;
    selprof_copy(header->program, program, sizeof program);
    KERNEL(uname, &system);
    selprof_append(&(struct text){header->host, sizeof header->host, 0}, system.nodename);
    header->flags = port_clock_is_cycles() ? CYCLES_FLAG : 0;
    selprof_update_clock_rate(header);
    header->start = header->latest = port_clock();
    return header;
}

void port_clear_slots(void)
{
    selprof_offset *slots = (selprof_offset *)(profile.memory - selprof_slots_below);
    if (!KERNEL(madvise, slots, size_of_slots(), MADV_DONTNEED))
        return;
    /* The program has locked its memory, or forbidden that call. */
    for (size_t i = 0; i < (selprof_profile->size + SELPROF_SLOT_WINDOW) / sizeof *slots; i++) {
        if (slots[i])
            slots[i] = 0;
    }
}

void selprof_start_child_file(const struct fork_snapshot *snapshot)
{
    struct selprof_header *header = (struct selprof_header *)snapshot->image;
    /* The slots name the parent's blocks, whose offsets the child may give to other records. */
    port_clear_slots();
    profile.committed = whole_pages(header->size);
    describe_process(header, selprof_unix_ns());
    make_memory(header->program, header->start_unix_ns, 0, snapshot);
    selprof_profile->size_limit = profile.length;
    /* The last page may be a hole, and later records go into the rest of it. */
    if (!snapshot->pages[profile.committed / PAGE - 1])
        selprof_profile->size = profile.committed;
}

/* By path, since no descriptor is kept; the path may lead elsewhere by now. */
static long set_length(uint64_t length)
{
    static struct stat64 status;
    long file =
        KERNEL(openat, AT_FDCWD, profile.path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return file;
    long error = KERNEL(fstat, file, &status) || status.st_ino != profile.inode
                     ? -ENOENT
                     : selprof_without_signal(KERNEL(ftruncate, file, length));
    KERNEL(close, file);
    if (!error)
        profile.length = length;
    return error;
}

bool port_extend_profile(uint64_t size)
{
    long error = 0;
    if (size > selprof_profile->size_limit)
        error = selprof_profile->size_limit < profile.mapped ? -EFBIG : -EOVERFLOW;
    else if (size > profile.length) /* trimmed at exit, but destructors and threads go on */
        error = set_length(whole_pages(size));
    if (!error && profile.inode)
        error = commit(size);
    if (error)
        selprof_warn(profile.path, error);
    return !error;
}

void selprof_trim_file(void)
{
    if (profile.inode)
        set_length(profile.committed);
}
