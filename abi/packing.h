/* A reserved file, and how it is made short again once all its processes have ended.
 *
 * A process that may lose the means to lengthen its file makes it long beforehand. Whoever has such
 * a file mapped, as a process or a reader, holds a read lock (fcntl) on one of the bytes below. So
 * whoever gets a write lock on both may *pack* it: move its embedded profiles down, and cut it. */
#ifndef SELPROF_ABI_PACKING_H
#define SELPROF_ABI_PACKING_H

#include <stdbool.h>
#include <stddef.h>

#include "abi/profile.h"

enum selprof_locked_byte {
    SELPROF_BYTE_IN_USE, /* locked by an open file description, which passes through a fork */
    SELPROF_BYTE_ENDING, /* locked by a process that has reached exit() */
    SELPROF_LOCKED_BYTES
};

/* Other files have whole pages. A reserved one lacks one byte, or two if it may not be packed. */
#define SELPROF_FILE_PAGE UINT64_C(4096)

static inline bool selprof_may_pack(uint64_t length)
{
    return length % SELPROF_FILE_PAGE == SELPROF_FILE_PAGE - 1;
}

/* It lacks three if a full disk has kept later figures from it. That takes no new block to say. */
#define SELPROF_STALE_REMAINDER (SELPROF_FILE_PAGE - 3)

static inline bool selprof_is_stale(uint64_t length)
{
    return length % SELPROF_FILE_PAGE == SELPROF_STALE_REMAINDER;
}

struct selprof_packing {
    long file;
    bool (*transfer)(long file, uint64_t position, void *bytes, size_t size, bool writes);
    void *page;      /* a buffer of SELPROF_FILE_PAGE */
    uint64_t length; /* of the file; afterwards, that to which it may be cut */
    /* A profile that is still in use gets this much more space. Its position is kept up to date. */
    uint64_t own_position, own_slack;
};

static inline uint64_t selprof_whole_units(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Gives the length of the profile there, in whole pages; 0 if it is damaged. */
static inline uint64_t selprof_measure_profile(const struct selprof_packing *packing,
                                               uint64_t position, uint64_t *next)
{
    const struct selprof_header *header = packing->page;
    if (!packing->transfer(packing->file, position, packing->page, sizeof *header, false) ||
        header->format != SELPROF_FORMAT || position + header->size > packing->length)
        return 0;
    *next = (uint64_t)header->next_in_file * SELPROF_EMBEDDED_UNIT;
    return selprof_whole_units(header->size, SELPROF_FILE_PAGE);
}

/* The copy is whole before the list leads to it, so a kill or a full disk loses nothing. */
static inline bool selprof_move_profile(const struct selprof_packing *packing, uint64_t from,
                                        uint64_t to, uint64_t size, uint64_t previous)
{
    for (uint64_t done = 0; done < size; done += SELPROF_FILE_PAGE) {
        if (!packing->transfer(packing->file, from + done, packing->page, SELPROF_FILE_PAGE,
                               false) ||
            !packing->transfer(packing->file, to + done, packing->page, SELPROF_FILE_PAGE, true))
            return false;
    }
    uint32_t link = to / SELPROF_EMBEDDED_UNIT;
    return packing->transfer(packing->file,
                             previous + offsetof(struct selprof_header, next_in_file), &link,
                             sizeof link, true);
}

/* Profiles move only into the gap after the first one, and stay if they do not fit there. This
 * trusts nothing that it reads: a process with fewer privileges may have written it. */
static inline void selprof_pack(struct selprof_packing *packing)
{
    uint64_t gap_end = packing->length, position = 0, next = 0;
    uint64_t steps = packing->length / SELPROF_EMBEDDED_UNIT + 1;
    for (uint64_t left = steps; left == steps || position; position = next) {
        if (!left-- || !selprof_measure_profile(packing, position, &next))
            return;
        gap_end = next && next < gap_end ? next : gap_end;
    }
    uint64_t gap = 0, end = 0, previous = 0, own = packing->own_position;
    for (uint64_t left = steps; left == steps || position; position = next) {
        uint64_t size = selprof_measure_profile(packing, position, &next);
        if (!left-- || !size)
            return;
        bool is_own = position == own;
        uint64_t space = size + (is_own ? packing->own_slack : 0);
        if (position && gap + space <= gap_end &&
            selprof_move_profile(packing, position, gap, size, previous))
            position = gap;
        if (position == gap)
            gap = selprof_whole_units(gap + space, SELPROF_EMBEDDED_UNIT);
        if (is_own)
            packing->own_position = position;
        end = position + space > end ? position + space : end;
        previous = position;
    }
    packing->length = end < packing->length ? end : packing->length;
}

#endif
