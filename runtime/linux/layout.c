#include "runtime/linux/layout.h"

enum { ENDLESS = 1 << 16 }; /* units; no profile is that long */

struct piece selprof_piece_at(const struct layout *layout, uint64_t start, uint64_t end)
{
    struct selprof_extent extent = {0};
    uint64_t first = 0;
    for (uint32_t i = 0; i < layout->count; i++) {
        extent = layout->extents[i];
        if (i + 1 == layout->count)
            break;
        uint64_t next = first + in_bytes(extent.size);
        if (start < next) {
            end = next < end ? next : end;
            break;
        }
        first = next;
    }
    return (struct piece){start, end - start, in_bytes(extent.position) + start - first,
                          extent.position == SELPROF_HOLE};
}

uint64_t selprof_length_in_file(const struct layout *layout, uint64_t length)
{
    return selprof_piece_at(layout, length, length).position;
}

uint64_t selprof_length_of(const struct layout *layout)
{
    uint64_t units = 0;
    for (uint32_t i = 0; i < layout->count; i++)
        units += layout->extents[i].size;
    return in_bytes(units);
}

uint64_t selprof_lay_out(struct layout *layout, struct coverage holes)
{
    uint32_t units = in_units(part_size(holes)), position = 0, left_out = 0;
    layout->count = 0;
    for (uint64_t left = holes.parts; left;) {
        bool is_hole = left & 1;
        uint32_t size = 0;
        for (; left && (left & 1) == is_hole; left >>= 1)
            size += units;
        layout->extents[layout->count++] =
            (struct selprof_extent){is_hole ? SELPROF_HOLE : position, size};
        if (is_hole)
            left_out += size;
        else
            position += size;
    }
    if (layout->count)
        layout->extents[layout->count++] = (struct selprof_extent){position, ENDLESS};
    return in_bytes(left_out);
}

uint32_t selprof_end_layout(struct layout *layout, uint64_t length)
{
    if (!layout->count)
        layout->extents[layout->count++] = (struct selprof_extent){0};
    struct selprof_extent *last = &layout->extents[layout->count - 1];
    last->size = in_units(selprof_length_in_file(layout, length)) - last->position;
    return last->position + last->size;
}

/* A reader must find an extent before the profile's size reaches into it. */
void selprof_publish_layout(const struct layout *layout)
{
    for (uint32_t i = 0; i < layout->count; i++)
        profile_state->extents[i] = layout->extents[i];
    selprof_profile->extents = offset_of(profile_state->extents);
    __atomic_store_n(&selprof_profile->extent_count, layout->count, __ATOMIC_RELEASE);
}
