/* Where in its file each part of a profile lies. */
#ifndef SELPROF_RUNTIME_LINUX_LAYOUT_H
#define SELPROF_RUNTIME_LINUX_LAYOUT_H

#include "runtime/hosted/coverage.h"
#include "runtime/linux/system.h"

/* Without extents, an offset is a position. The last extent is no hole, and is taken to go on past
 * its end. */
struct layout {
    uint32_t count;
    struct selprof_extent extents[SELPROF_MAX_EXTENTS];
};

/* A range of the profile that is contiguous in the file, or lies in a hole. In bytes. */
struct piece {
    uint64_t start, size, position;
    bool is_hole;
};

static inline uint64_t in_bytes(uint64_t units)
{
    return units * SELPROF_EXTENT_UNIT;
}

static inline uint32_t in_units(uint64_t size)
{
    return round_up(size, SELPROF_EXTENT_UNIT) / SELPROF_EXTENT_UNIT;
}

#pragma GCC visibility push(hidden)

/* The piece that starts at this offset, and ends at `end` or before. */
struct piece selprof_piece_at(const struct layout *layout, uint64_t start, uint64_t end);

/* The length of a file that holds so much of the profile. */
uint64_t selprof_length_in_file(const struct layout *layout, uint64_t length);

/* The sum of the extents. */
uint64_t selprof_length_of(const struct layout *layout);

/* From the file's start, with a hole for each run of these parts, and then no end. Gives the size
 * of the holes. */
uint64_t selprof_lay_out(struct layout *layout, struct coverage holes);

/* End the last extent at this offset. Gives the first position after it. */
uint32_t selprof_end_layout(struct layout *layout, uint64_t length);

/* Put the layout into this process's profile, for its readers. */
void selprof_publish_layout(const struct layout *layout);

#pragma GCC visibility pop

#endif
