/* Keeping a run small where profiles cannot be reused. Now and then, a process that has just made a
 * file adds those of its program's ended processes to an archive, and removes them.
 *
 * A new archive takes the old one's place in one step, and names the files that it stands for. So
 * a process may be killed here at any instant, and no call is lost or counted twice. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

#include "runtime/archive/archive.h"
#include "runtime/hosted/ended.h"
#include "runtime/linux/apart.h"
#include "runtime/linux/ended_files.h"
#include "runtime/linux/file.h"
#include "runtime/linux/identity.h"

enum {
    /* The first files stay as they are: at least so many, and then up to either limit. */
    MIN_KEPT = 8,
    MAX_KEPT = 64,
    KEPT_SIZE = 16 << 20,

    MIN_BATCH = 8,
    MAX_BATCH_SIZE = 512 << 20,

    /* One process in so many looks at a folder of up to so many entries. Half as many look at one
     * that is twice as large, so that each pays the same however many others are alive. */
    PROCESSES_PER_LOOK = 16,
    FIRST_CAPACITY = 512,
    MAX_CAPACITY = 1 << 18
};

struct work {
    struct listing listing;
    struct archive archive;
    struct archive one_file; /* a damaged file spoils only this */
    struct listed_file file; /* the archive's */
    char prefix[NAME_MAX + 1], draft[NAME_MAX + 1];
    uint64_t *keys; /* of the files that have been added */
    uint32_t key_count;
};

static void name_files(struct work *work, const char *program)
{
    struct text prefix = {work->prefix, sizeof work->prefix, 0};
    selprof_append_file_prefix(&prefix, program);
    work->listing.program = program;
    work->listing.prefix = work->prefix;
    struct text name = {work->file.name, sizeof work->file.name, 0};
    selprof_append(&name, work->prefix);
    selprof_append(&name, SELPROF_ARCHIVE_WORD);
    uint64_t owner = selprof_identity.space + selprof_rank()->job + KERNEL(geteuid);
    selprof_append_number(&name, owner % BILLION, 9);
    selprof_append(&name, SELPROF_SUFFIX);
    struct text draft = {work->draft, sizeof work->draft, 0};
    selprof_append(&draft, work->file.name);
    selprof_append(&draft, "~");
}

static bool remove_file(const struct work *work, struct listed_file *file)
{
    selprof_remove_apart_marker(file->inode);
    file->is_finished = false;
    return !KERNEL(unlinkat, work->listing.folder, file->name, 0);
}

/* Also removes those that a killed process has left, though it had archived them. */
static bool remove_absorbed(const struct work *work, const struct selprof_header *archive)
{
    enum { ABSORBED = 1 };
    const struct selprof_absorbed *list = (const void *)((const char *)archive + archive->absorbed);
    uint64_t first = (uint64_t)archive->absorbed + sizeof *list;
    if (first % sizeof(uint64_t) || first > archive->size ||
        list->count > (archive->size - first) / sizeof(uint64_t))
        return false;
    struct table keys = {0};
    uint32_t *is_absorbed = &(uint32_t){0};
    for (uint64_t index = 0; is_absorbed && index < list->count; index++) {
        if ((is_absorbed =
                 selprof_table_value(&keys, ABSORBED, 0, ((const uint64_t *)(list + 1))[index])))
            *is_absorbed = true;
    }
    for (uint32_t index = 0; is_absorbed && index < work->listing.count; index++) {
        struct listed_file *file = &work->listing.files[index];
        is_absorbed = selprof_table_value(&keys, ABSORBED, 0, file->key);
        if (is_absorbed && *is_absorbed && file->is_own && !remove_file(work, file))
            is_absorbed = NULL;
    }
    selprof_free_table(&keys);
    return is_absorbed;
}

/* Leaves `is_finished` only on the files that are to be archived. Gives whether they are enough to
 * be worth rewriting the archive. */
static bool choose_batch(const struct work *work)
{
    uint64_t kept = 0, kept_size = 0, chosen = 0, chosen_size = 0;
    for (uint32_t index = 0; index < work->listing.count; index++) {
        struct listed_file *file = work->listing.by_age[index];
        if (!file->is_finished)
            continue;
        bool is_kept = kept < MIN_KEPT || (kept < MAX_KEPT && kept_size < KEPT_SIZE);
        file->is_finished = !is_kept && !file->was_reset && chosen_size < MAX_BATCH_SIZE;
        kept += is_kept;
        kept_size += is_kept ? file->length : 0;
        chosen += file->is_finished;
        chosen_size += file->is_finished ? file->length : 0;
    }
    return chosen >= MIN_BATCH && chosen_size >= work->file.length;
}

/* Reads the file's own profile and all that are embedded in it into `one_file`. */
static bool read_file(struct work *work, struct listed_file *file)
{
    uint64_t inode = file->inode;
    long descriptor = selprof_open_listed_file(work->listing.folder, file);
    if (descriptor < 0)
        return false;
    uint32_t position = 0;
    bool is_whole = file->is_own && file->inode == inode;
    for (uint64_t left = in_units(file->length); is_whole;) {
        struct profile *profile = left-- ? selprof_load_profile(descriptor, position) : NULL;
        if (!(is_whole = profile))
            break;
        struct selprof_header *header = &profile->recorded;
        uint32_t size = header->size;
        if (!position && selprof_is_stale(file->length))
            header->flags |= SELPROF_PROFILE_INCOMPLETE;
        position = header->next_in_file;
        header->next_in_file = 0;
        if (!(header->flags & SELPROF_PROFILE_FORKED) || !selprof_is_unused(header, size))
            is_whole = selprof_add_to_archive(&work->one_file, profile, size);
        port_free_private_memory(profile, size);
        if (!position)
            break;
    }
    KERNEL(close, descriptor);
    return is_whole;
}

static bool add_batch(struct work *work)
{
    bool is_sound = true;
    for (uint32_t index = 0; is_sound && index < work->listing.count; index++) {
        struct listed_file *file = work->listing.by_age[index];
        if (file->is_finished && read_file(work, file)) {
            struct archive_start *sum = work->one_file.start;
            is_sound = !sum || selprof_add_to_archive(&work->archive, sum, sum->header.size);
            work->keys[work->key_count++] = file->key;
            work->file.mode &= file->mode; /* whoever could not read a part cannot read the sum */
        }
        selprof_free_archive(&work->one_file);
    }
    return is_sound && work->key_count && work->archive.start &&
           selprof_list_absorbed(&work->archive, work->keys, work->key_count);
}

static bool replace_archive(const struct work *work)
{
    long folder = work->listing.folder;
    KERNEL(unlinkat, folder, work->draft, 0);
    long file = KERNEL(openat, folder, work->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                       work->file.mode & 0644);
    if (file < 0)
        return false;
    const struct selprof_header *archive = &work->archive.start->header;
    long error = selprof_write_all(file, archive, archive->size);
    error |= KERNEL(close, file);
    if (error || (error = KERNEL(renameat2, folder, work->draft, folder, work->file.name, 0)))
        KERNEL(unlinkat, folder, work->draft, 0);
    return !error;
}

/* Reads the archive, if there is one, and only if a batch is to be added to it. */
static bool prepare_batch(struct work *work)
{
    work->file.mode = 0644;
    long descriptor = selprof_open_listed_file(work->listing.folder, &work->file);
    if (descriptor < 0)
        return descriptor == -ENOENT && choose_batch(work);
    struct profile *old =
        work->file.is_own && choose_batch(work) ? selprof_load_profile(descriptor, 0) : NULL;
    KERNEL(close, descriptor);
    if (!old)
        return false;
    uint32_t size = old->recorded.size;
    bool is_ready =
        remove_absorbed(work, &old->recorded) && selprof_add_to_archive(&work->archive, old, size);
    port_free_private_memory(old, size);
    return is_ready;
}

/* A command that reads the run holds the folder's lock too. */
static void archive_folder(struct work *work)
{
    struct listing *listing = &work->listing;
    if (KERNEL(flock, listing->folder, LOCK_EX | LOCK_NB))
        return;
    if (selprof_list_files(listing) && listing->count > MIN_KEPT + MIN_BATCH) {
        selprof_find_finished_files(listing);
        if (prepare_batch(work) && add_batch(work) && replace_archive(work))
            remove_absorbed(work, &work->archive.start->header);
        selprof_free_archive(&work->archive);
    }
    KERNEL(flock, listing->folder, LOCK_UN);
}

/* A filter from before an exec is unknown, and may kill for a call that the program never makes.
 * Those of containers, which need no promise to gain no privileges, allow all that is used here. */
static bool is_in_sandbox(void)
{
    LARGE static char status[64 << 10]; /* the user's groups come first */
    bool has_promised = false;
    long length = selprof_read_file("/proc/self/status", status, sizeof status);
    for (long next = 0; next < length; next++) {
        has_promised |= selprof_after(status + next, "\nNoNewPrivs:\t1") != NULL;
        if (has_promised && selprof_after(status + next, "\nSeccomp:\t2"))
            return true;
    }
    return length <= 0 || length + 1 >= (long)sizeof status;
}

void selprof_archive_ended_files(const char *program)
{
    LARGE static char path[PATH_MAX];
    uint32_t random = (port_clock() + selprof_identity.pid) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    if (random % PROCESSES_PER_LOOK || !selprof_can_tell_ends() || is_in_sandbox())
        return;
    uint32_t capacity = FIRST_CAPACITY;
    for (random /= PROCESSES_PER_LOOK; random % 2 && capacity < MAX_CAPACITY; random /= 2)
        capacity *= 2;
    size_t size = sizeof(struct work) +
                  capacity * (sizeof(struct listed_file) + sizeof(uint64_t) + sizeof(void *));
    struct work *work = port_private_memory(size);
    if (!work)
        return;
    work->listing.capacity = capacity;
    work->listing.files = (struct listed_file *)(work + 1);
    work->keys = (uint64_t *)(work->listing.files + capacity);
    work->listing.by_age = (struct listed_file **)(work->keys + capacity);
    name_files(work, program);
    selprof_path_in_run(path, ".");
    work->listing.folder = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (work->listing.folder >= 0) {
        archive_folder(work);
        KERNEL(close, work->listing.folder);
    }
    port_free_private_memory(work, size);
}
