#include "runtime/linux/ended_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/archive/table.h"
#include "runtime/linux/file.h"
#include "runtime/linux/identity.h"

/* A child that is given an existing file takes a moment to put its identity there. */
#define CHILD_START_NS (2 * BILLION)

#define ABANDONED_NS (60 * BILLION)

LARGE static struct profile peeked;

/* PREFIX, a digit, anything, and the suffix. */
static bool is_of_program(const char *name, const char *prefix)
{
    const char *rest = selprof_after(name, prefix);
    if (!rest || *rest < '0' || *rest > '9')
        return false;
    for (; *rest; rest++) {
        const char *end = selprof_after(rest, SELPROF_SUFFIX);
        if (end && !*end)
            return true;
    }
    return false;
}

bool selprof_list_files(struct listing *listing)
{
    LARGE static uint64_t entries[1024];
    uint32_t seen = 0;
    long size;
    while ((size = KERNEL(getdents64, listing->folder, entries, sizeof entries)) > 0) {
        const struct dirent64 *entry;
        for (long next = 0; next < size; next += entry->d_reclen) {
            entry = (const struct dirent64 *)((char *)entries + next);
            bool is_own = is_of_program(entry->d_name, listing->prefix);
            if ((is_own || entry->d_name[0] != '.') && ++seen > listing->capacity)
                return false;
            if (is_own)
                selprof_append(
                    &(struct text){listing->files[listing->count++].name, NAME_MAX + 1, 0},
                    entry->d_name);
        }
    }
    return !size;
}

long selprof_open_listed_file(long folder, struct listed_file *file)
{
    LARGE static struct stat64 status;
    long descriptor =
        KERNEL(openat, folder, file->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return descriptor;
    if (KERNEL(fstat, descriptor, &status) || !S_ISREG(status.st_mode)) {
        KERNEL(close, descriptor);
        return -EPERM;
    }
    file->is_own = status.st_nlink == 1 && status.st_uid == (uid_t)KERNEL(geteuid);
    file->inode = status.st_ino;
    file->length = status.st_size;
    file->changed_unix_ns = ns_of(status.st_mtim);
    file->mode = status.st_mode;
    return descriptor;
}

static bool read_at(long descriptor, uint64_t position, void *bytes, size_t size)
{
    return position <= LONG_MAX && KERNEL(lseek, descriptor, position, SEEK_SET) >= 0 &&
           !selprof_read_all(descriptor, bytes, size);
}

static bool peek(long descriptor, uint32_t position)
{
    const struct selprof_header *header = &peeked.recorded;
    return read_at(descriptor, in_bytes(position), &peeked, sizeof peeked) &&
           selprof_same(header->magic, SELPROF_MAGIC, sizeof header->magic) &&
           header->format == SELPROF_FORMAT;
}

/* What was read while the process lived may be out of date, so it is read again. */
static bool has_ended(long descriptor, uint32_t position)
{
    struct identity identity = peeked.port.identity;
    if (!selprof_has_ended(identity) || !peek(descriptor, position))
        return false;
    uint64_t lent_at = peeked.port.lent_at;
    return peeked.port.identity.pid == identity.pid && !peeked.port.has_unknown_users &&
           (!lent_at ||
            ns_at_rate(port_clock() - lent_at, peeked.recorded.ns_per_tick) > CHILD_START_NS);
}

static bool has_baseline(long folder, const char *name, uint32_t position)
{
    LARGE static char baseline[NAME_MAX + 1];
    struct text text = {baseline, sizeof baseline, 0};
    selprof_append(&text, name);
    if (position) {
        selprof_append(&text, ".");
        selprof_append_number(&text, in_bytes(position), 1);
    }
    selprof_append(&text, SELPROF_BASELINE_SUFFIX);
    return KERNEL(faccessat, folder, baseline, F_OK) != -ENOENT;
}

/* From the file's first profile, which has just been peeked at. */
static bool have_all_ended(long folder, struct listed_file *file, long descriptor)
{
    uint32_t position = 0;
    for (uint64_t left = in_units(file->length); left; left--) {
        if (!has_ended(descriptor, position) || peeked.recorded.size > MAX_ARCHIVED_SIZE)
            return false;
        file->was_reset |= has_baseline(folder, file->name, position);
        position = peeked.recorded.next_in_file;
        if (!position || !peek(descriptor, position))
            return !position;
    }
    return false;
}

/* The names of `python3.11`'s files begin as those of `python3`'s do, and no name tells the job. */
static bool has_program_and_job(const struct listing *listing)
{
    peeked.recorded.program[sizeof peeked.recorded.program - 1] = '\0';
    const char *rest = selprof_after(peeked.recorded.program, listing->program);
    return rest && !*rest && peeked.recorded.rank.job == selprof_rank()->job;
}

/* A process that is killed while starting leaves a blank file. The age is by the disk's clock. */
static bool is_abandoned(const struct listed_file *file, long descriptor)
{
    uint64_t magic = 0;
    return file->is_own && file->changed_unix_ns + ABANDONED_NS < selprof_file.created_unix_ns &&
           (!file->length || read_at(descriptor, 0, &magic, sizeof magic)) && !magic;
}

static void inspect(const struct listing *listing, struct listed_file *file)
{
    long folder = listing->folder;
    long descriptor = selprof_open_listed_file(folder, file);
    if (descriptor < 0)
        return;
    if (!peek(descriptor, 0)) {
        if (is_abandoned(file, descriptor))
            KERNEL(unlinkat, folder, file->name, 0);
    } else if (has_program_and_job(listing)) {
        file->start = peeked.recorded.start;
        file->key = selprof_absorbed_key(&peeked.recorded);
        file->lender_start = peeked.port.lender_start;
        file->is_finished = file->is_own &&
                            (!file->lender_start || selprof_has_ended(peeked.port.lender)) &&
                            have_all_ended(folder, file, descriptor);
    }
    KERNEL(close, descriptor);
}

/* Shell's sort. */
static void sort_by_age(struct listed_file **files, uint32_t count)
{
    for (uint32_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        for (uint32_t next = gap; next < count; next++) {
            struct listed_file *file = files[next];
            uint32_t place = next;
            for (; place >= gap && files[place - gap]->start > file->start; place -= gap)
                files[place] = files[place - gap];
            files[place] = file;
        }
    }
}

/* A child's file may be reused for as long as its parent's is in use, and a parent is the older. */
void selprof_find_finished_files(struct listing *listing)
{
    enum { IN_USE = 1 };
    for (uint32_t index = 0; index < listing->count; index++)
        inspect(listing, listing->by_age[index] = &listing->files[index]);
    sort_by_age(listing->by_age, listing->count);
    struct table parents = {0};
    bool has_memory = true;
    for (uint32_t index = 0; index < listing->count; index++) {
        struct listed_file *file = listing->by_age[index];
        const uint32_t *parent = selprof_table_value(&parents, IN_USE, 0, file->lender_start);
        file->is_finished &= has_memory && parent && !(file->lender_start && *parent);
        uint32_t *own = selprof_table_value(&parents, IN_USE, 0, file->start);
        if (own)
            *own |= !file->is_finished;
        has_memory &= own != NULL;
    }
    selprof_free_table(&parents);
}

struct profile *selprof_load_profile(long descriptor, uint32_t position)
{
    LARGE static struct layout layout;
    const struct selprof_header *header = &peeked.recorded;
    if (!peek(descriptor, position))
        return NULL;
    /* An archive has nothing behind its header. */
    bool is_archive = header->flags & SELPROF_PROFILE_ARCHIVE;
    if (!is_archive && !has_ended(descriptor, position))
        return NULL;
    uint32_t size = header->size;
    layout.count = header->extent_count;
    selprof_copy(layout.extents, peeked.extents, sizeof layout.extents);
    if (size < sizeof peeked || size > MAX_ARCHIVED_SIZE || layout.count > SELPROF_MAX_EXTENTS)
        return NULL;
    char *bytes = port_private_memory(size);
    struct piece piece;
    for (uint64_t start = sizeof peeked; bytes && start < size; start += piece.size) {
        piece = selprof_piece_at(&layout, start, size);
        if (!piece.is_hole && !read_at(descriptor, piece.position, bytes + start, piece.size)) {
            port_free_private_memory(bytes, size);
            return NULL;
        }
    }
    if (bytes)
        selprof_copy(bytes, &peeked, sizeof peeked);
    return (struct profile *)bytes;
}
