#include "cli/read/extents.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "abi/profile.h"
#include "cli/base/failure.h"

/* The runtime leaves out at most 63 parts of 64. Without a bound, a small damaged file could take
 * long to read. */
#define MOST_HOLE_RATIO 64

/* In bytes. */
struct range {
    uint64_t position, size;
    bool is_hole;
};

/* Gives how many of the extents are in their order, and within the file. */
static unsigned find_extents(const char *file, uint64_t length, uint64_t position,
                             struct range found[SELPROF_MAX_EXTENTS])
{
    const struct selprof_header *header = (const void *)(file + position);
    if (length - position < sizeof *header || header->format != SELPROF_FORMAT ||
        memcmp(header->magic, SELPROF_MAGIC, sizeof header->magic) != 0)
        return 0;
    uint32_t listed = __atomic_load_n(&header->extent_count, __ATOMIC_ACQUIRE);
    uint64_t list = position + header->extents;
    uint64_t hole_allowance = 0;
    unsigned count = 0;
    for (struct selprof_extent extent;
         count < MIN(listed, SELPROF_MAX_EXTENTS) && list + sizeof extent <= length;
         list += sizeof extent) {
        memcpy(&extent, file + list, sizeof extent);
        uint64_t start = (uint64_t)extent.position * SELPROF_EXTENT_UNIT;
        uint64_t size = (uint64_t)extent.size * SELPROF_EXTENT_UNIT;
        if (size && extent.position == SELPROF_HOLE && size <= hole_allowance &&
            position < length) {
            hole_allowance -= size;
            found[count++] = (struct range){0, size, true};
            continue;
        }
        if (!size || start >= length || (count ? start < position : start != position))
            break;
        position = MIN(start + size, length);
        hole_allowance += (position - start) * MOST_HOLE_RATIO;
        found[count++] = (struct range){start, position - start, false};
    }
    if (listed && !count) /* only the header can be trusted */
        found[count++] = (struct range){position, sizeof *header, false};
    return count;
}

struct view {
    char *start;
    size_t size;
};

static void view_free(void *pointer)
{
    struct view *view = pointer;
    munmap(view->start, view->size);
    g_free(view);
}

/* NULL on failure, with errno set. */
static GBytes *map_end_to_end(int file, const struct range *extents, unsigned count)
{
    struct view view = {0};
    for (unsigned index = 0; index < count; index++)
        view.size += extents[index].size;
    view.start = mmap(NULL, view.size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (view.start == MAP_FAILED)
        return NULL;
    GBytes *bytes = g_bytes_new_with_free_func(view.start, view.size, view_free,
                                               memcpy(g_new(struct view, 1), &view, sizeof view));
    for (unsigned index = 0; bytes && index < count; view.start += extents[index++].size)
        if (!extents[index].is_hole &&
            mmap(view.start, extents[index].size, PROT_READ, MAP_SHARED | MAP_FIXED, file,
                 (off_t)extents[index].position) == MAP_FAILED)
            g_clear_pointer(&bytes, g_bytes_unref);
    return bytes;
}

/* The length is taken before the extents are. If there are none by then, all of it is the
 * profile's own. */
static GBytes *map_profile(int file, GMappedFile *mapped, uint64_t position)
{
    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(mapped);
    uint64_t length = g_bytes_get_size(whole);
    if (position >= length)
        return g_bytes_new_static("", 0);
    struct range extents[SELPROF_MAX_EXTENTS];
    unsigned count = find_extents(g_mapped_file_get_contents(mapped), length, position, extents);
    return count ? map_end_to_end(file, extents, count)
                 : g_bytes_new_from_bytes(whole, position, length - position);
}

GBytes *extents_map(const char *path, uint64_t position, uint64_t *file_length, GError **error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, false, error);
    GBytes *bytes = mapped ? map_profile(file, mapped, position) : NULL;
    if (bytes)
        *file_length = g_mapped_file_get_length(mapped);
    else if (mapped)
        fail(error, "%s: %s", path, g_strerror(errno));
    close(file);
    return bytes;
}
