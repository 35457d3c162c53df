#include "runtime/linux/reservation.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/packing.h"
#include "runtime/hosted/budget.h"
#include "runtime/linux/full_disk.h"

#define MAPPED_AHEAD (BASE_SIZE_LIMIT / 2 * 3)
#define MIN_RESERVE (UINT64_C(16) << 20)

enum {
    /* The first embedded profile gets this share of the spare space. Later ones get ever less, so
     * that about a thousand fit. */
    EMBEDDED_SHARE = 32,
    MIN_EMBEDDED_SIZE = 256 << 10,
    SLACK_AFTER_EXIT = 256 << 10, /* for the probes that still run then */
    KEPT_DESCRIPTOR = 1023        /* out of the way of the program's own */
};

/* Children inherit all of it. */
static struct {
    struct profile *header; /* the file's first page; NULL if there is no reservation */
    /* A mapping that holds the lock on SELPROF_BYTE_IN_USE; or 0. Unlike a descriptor, it lasts for
     * just as long as the profile's. */
    long lock;
    long descriptor; /* only for packing, so the program may close it; or 0 */
    uint64_t length, inode;
} reservation;

static struct {
    uint32_t under_way, harmless;
} changes;

static bool try_lock(long file, int command, short type, int first, int count)
{
    struct flock64 range = {.l_type = type, .l_start = first, .l_len = count};
    return !KERNEL(fcntl, file, command, &range);
}

static long map_lock(void)
{
    struct file_status status;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &status);
    if (file < 0)
        return 0;
    long mapped = try_lock(file, F_OFD_SETLK, F_RDLCK, SELPROF_BYTE_IN_USE, 1)
                      ? KERNEL(mmap, NULL, PAGE, PROT_NONE, MAP_PRIVATE, file, 0)
                      : 0;
    KERNEL(close, file);
    return has_failed(mapped) ? 0 : mapped;
}

static bool has_descriptor(void)
{
    LARGE static struct stat64 status;
    return reservation.descriptor && !KERNEL(fstat, reservation.descriptor, &status) &&
           status.st_ino == reservation.inode && S_ISREG(status.st_mode) &&
           (uint64_t)status.st_size <= reservation.length && !selprof_is_stale(status.st_size) &&
           KERNEL(fcntl, reservation.descriptor, F_GETFD) == FD_CLOEXEC;
}

long selprof_kept_descriptor(void)
{
    return has_descriptor() ? reservation.descriptor : 0;
}

static void keep_descriptor(long file)
{
    struct rlimit64 limit = {0};
    KERNEL(prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
    long least = limit.rlim_cur > KEPT_DESCRIPTOR ? KEPT_DESCRIPTOR : (long)limit.rlim_cur - 1;
    long kept = least > STDERR_FILENO ? KERNEL(fcntl, file, F_DUPFD_CLOEXEC, least) : 0;
    reservation.descriptor = kept > 0 ? kept : 0;
}

static void close_descriptor(void)
{
    if (has_descriptor())
        KERNEL(close, reservation.descriptor);
    reservation.descriptor = 0;
}

void selprof_forget_reservation(void)
{
    if (!reservation.header)
        return;
    close_descriptor();
    selprof_guard(RESERVED_HEADER, 0, 0);
    KERNEL(munmap, reservation.header, PAGE);
    if (reservation.lock)
        KERNEL(munmap, reservation.lock, PAGE);
    reservation.header = NULL;
}

static bool is_forked(void)
{
    return selprof_profile->flags & SELPROF_PROFILE_FORKED;
}

static uint64_t choose_own_share(void)
{
    uint64_t own =
        2 * (uint64_t)(selprof_chosen_limit ? selprof_chosen_limit : 2 * BASE_SIZE_LIMIT);
    own = own > MIN_RESERVE ? own : MIN_RESERVE;
    own = round_up(own + selprof_file.length, SELPROF_EMBEDDED_UNIT);
    return own < selprof_capacity ? own : selprof_capacity;
}

static void reserve_file(void)
{
    enum { SHARES = 4 }; /* one for this process, and the rest for its children */
    uint64_t own = choose_own_share();
    uint64_t length = selprof_allowed_length(own * SHARES < LONG_MAX ? own * SHARES : LONG_MAX);
    struct file_status status;
    long file = length > selprof_file.length
                    ? selprof_reopen_file(selprof_file.path, selprof_file.inode, &status)
                    : -EFBIG;
    if (file < 0)
        return;
    long header = KERNEL(mmap, NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    /* Once the file is packed, only its mode can tell the parent not to reuse it. */
    bool may_pack = !has_failed(header) &&
                    (!is_forked() || !KERNEL(fchmod, file, status.mode | MODE_KEPT_APART));
    reservation.header = has_failed(header) ? NULL : at_address(header);
    reservation.lock = may_pack ? map_lock() : 0;
    reservation.length = length = (length & ~(PAGE - 1)) - (reservation.lock ? 1 : 2);
    reservation.inode = selprof_file.inode;
    if (reservation.header && !selprof_set_length(file, length)) {
        selprof_guard(RESERVED_HEADER, header, PAGE);
        selprof_file.storage = STORAGE_RESERVED;
        selprof_file.needs_trim = true;
        selprof_capacity = own < length ? own : length & ~(PAGE - 1);
        profile_state->port.spare_start =
            round_up(own, SELPROF_EMBEDDED_UNIT) / SELPROF_EMBEDDED_UNIT;
        profile_state->port.spare_end = length / SELPROF_EMBEDDED_UNIT;
        profile_state->port.spare_taken = profile_state->port.has_packer = 0;
        /* With a descriptor, a child that stays the file's owner could undo that mode. */
        if (reservation.lock && (!is_forked() || !KERNEL(geteuid)))
            keep_descriptor(file);
    } else {
        selprof_forget_reservation();
    }
    KERNEL(close, file);
}

void selprof_before_privilege_change(bool may_filter_calls)
{
    port_lock();
    changes.under_way++;
    if (selprof_profile && selprof_file.storage == STORAGE_GROWING && is_own_process())
        reserve_file();
    if (selprof_profile && may_filter_calls) { /* which may refuse to grow the mapping */
        selprof_grow_mapping(selprof_capacity < MAPPED_AHEAD ? selprof_capacity : MAPPED_AHEAD);
        if (is_forked() && !KERNEL(geteuid) && is_own_process())
            close_descriptor();
    }
    port_unlock();
}

void selprof_after_privilege_change(void)
{
    enum { MOST_UNDONE = 16 }; /* some servers change their user for each request */
    port_lock();
    if (!--changes.under_way && selprof_profile && selprof_file.storage == STORAGE_RESERVED &&
        changes.harmless < MOST_UNDONE && is_own_process()) {
        selprof_trim_file();
        if (selprof_file.storage == STORAGE_GROWING) {
            changes.harmless++;
            selprof_forget_reservation();
        }
        port_extend_profile(selprof_profile->size);
    }
    port_unlock();
}

struct embedding selprof_take_spare_space(uint32_t start)
{
    if (!reservation.header)
        return (struct embedding){0};
    struct port_profile *port = &reservation.header->port;
    int64_t spare = (int64_t)port->spare_end - port->spare_start;
    int64_t least = MIN_EMBEDDED_SIZE + profile_state->modules_size;
    uint32_t taken = __atomic_load_n(&port->spare_taken, __ATOMIC_RELAXED);
    uint32_t size;
    do {
        int64_t left = spare - taken;
        int64_t own = spare / EMBEDDED_SHARE * SELPROF_EMBEDDED_UNIT;
        for (int power = 0; left > 0 && power < 4; power++)
            own = own * left / spare;
        size = (start + (own > least ? own : least)) / SELPROF_EMBEDDED_UNIT + 1;
        if (size > left)
            return (struct embedding){0};
    } while (!__atomic_compare_exchange_n(&port->spare_taken, &taken, taken + size, false,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return (struct embedding){port->spare_start + taken, size};
}

/* Without a descriptor, a part of a file can be mapped only by duplicating a mapping of an earlier
 * part, at a greater length. */
static long map_from(const struct profile *header, uint64_t position)
{
    long whole = KERNEL(mremap, header, 0, position + selprof_mapping.size, MREMAP_MAYMOVE);
    if (has_failed(whole))
        return 0;
    KERNEL(munmap, whole, position);
    KERNEL(madvise, whole + position, selprof_mapping.size, MADV_RANDOM);
    return (long)(whole + position);
}

long selprof_map_embedded(struct embedding embedding)
{
    uint64_t size = (uint64_t)embedding.size * SELPROF_EMBEDDED_UNIT;
    long address =
        reservation.header && !selprof_file.is_private && !selprof_grow_mapping(size)
            ? map_from(reservation.header, (uint64_t)embedding.position * SELPROF_EMBEDDED_UNIT)
            : 0;
    if (address) {
        selprof_file.storage = STORAGE_EMBEDDED;
        selprof_capacity = selprof_file.length = size;
        selprof_file.position = (uint64_t)embedding.position * SELPROF_EMBEDDED_UNIT;
    }
    return address;
}

void selprof_link_embedded(struct embedding embedding)
{
    selprof_profile->embedded_at = embedding.position;
    uint32_t *first = &reservation.header->recorded.next_in_file;
    uint32_t next = __atomic_load_n(first, __ATOMIC_RELAXED);
    do
        selprof_profile->next_in_file = next;
    while (!__atomic_compare_exchange_n(first, &next, embedding.position, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED));
}

static bool transfer(long file, uint64_t position, void *bytes, size_t size, bool writes)
{
    return position <= LONG_MAX && KERNEL(lseek, file, position, SEEK_SET) >= 0 &&
           !(writes ? selprof_write_all(file, bytes, size) : selprof_read_all(file, bytes, size));
}

static struct selprof_packing pack(long file, uint64_t length, uint64_t position, uint64_t slack)
{
    LARGE static _Alignas(uint64_t) char page[SELPROF_FILE_PAGE];
    struct selprof_packing packing = {file, transfer, page, length, position, slack};
    selprof_pack(&packing);
    return packing;
}

bool selprof_pack_file(long file, uint64_t length)
{
    return try_lock(file, F_SETLK64, F_WRLCK, 0, SELPROF_LOCKED_BYTES) &&
           !selprof_set_length(file, pack(file, length, 0, 0).length);
}

/* Of the processes that end together, one waits a little for the others to go. */
static bool is_last_to_end(long file, struct profile *header)
{
    enum { NAP_NS = 1000000, MAX_NAPS = 200 };
    struct flock64 in_use = {.l_type = F_WRLCK, .l_start = SELPROF_BYTE_IN_USE, .l_len = 1};
    if (KERNEL(fcntl, file, F_GETLK64, &in_use) || in_use.l_type != F_UNLCK ||
        __atomic_exchange_n(&header->port.has_packer, 1, __ATOMIC_RELAXED))
        return false;
    for (int naps = 0; !try_lock(file, F_SETLK64, F_WRLCK, 0, SELPROF_LOCKED_BYTES); naps++) {
        if (naps == MAX_NAPS)
            return false;
        KERNEL(clock_nanosleep, CLOCK_MONOTONIC, 0, &((struct timespec){0, NAP_NS}), NULL);
    }
    return true;
}

static void pack_own_file(long file, const struct profile *header)
{
    uint64_t position = selprof_file.position;
    uint64_t size = round_up(selprof_profile->size, PAGE);
    uint64_t left = selprof_capacity > size ? selprof_capacity - size : 0;
    uint64_t slack = left < SLACK_AFTER_EXIT ? left : SLACK_AFTER_EXIT;
    if (selprof_grow_mapping(size + slack))
        return;
    struct selprof_packing packed = pack(file, reservation.length, position, slack);
    if (packed.own_position != position) {
        long address = map_from(header, packed.own_position);
        if (!address || selprof_move_mapping_here(address))
            return;
        selprof_file.position = packed.own_position;
    }
    selprof_file.storage = STORAGE_PACKED;
    selprof_file.length = size + slack;
    selprof_file.committed = size;
    selprof_set_length(file, packed.length);
}

/* The descriptor stays open, as the lock on SELPROF_BYTE_ENDING would go with it. */
void selprof_leave_reservation(void)
{
    struct profile *header = reservation.header;
    long file = reservation.descriptor;
    if (!header || selprof_file.is_private ||
        (selprof_file.storage != STORAGE_RESERVED && selprof_file.storage != STORAGE_EMBEDDED) ||
        !IS_ALLOWED(ftruncate, file) || !has_descriptor() ||
        !try_lock(file, F_SETLK64, F_RDLCK, SELPROF_BYTE_ENDING, 1))
        return;
    reservation.header = NULL;
    KERNEL(munmap, reservation.lock, PAGE);
    if (is_last_to_end(file, header)) {
        pack_own_file(file, header);
        try_lock(file, F_SETLK64, F_RDLCK, 0, SELPROF_LOCKED_BYTES); /* readers may come in */
    }
}
