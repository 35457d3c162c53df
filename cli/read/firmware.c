#include "cli/read/firmware.h"

#include <string.h>

#include "abi/catalog.h"
#include "cli/read/binary.h"
#include "cli/read/firmware_format_1.h"
#include "cli/read/firmware_records.h"

static GBytes *names;

bool firmware_use_names(const char *path, GError **error)
{
    g_clear_pointer(&names, g_bytes_unref);
    return (names = binary_section(path, SELPROF_CATALOG_SECTION, error));
}

/* The bytes before the catalog. */
static uint64_t buffer_size(const struct selprof_firmware_header *header)
{
    return header->flags & SELPROF_FIRMWARE_SENT ? header->size : header->capacity;
}

/* Copies the header. Returns the size of the whole profile, or 0 if the header is cut off. */
static uint64_t read_header(struct selprof_firmware_header *header, const char *start,
                            const char *end)
{
    size_t length = end - start;
    *header = (struct selprof_firmware_header){0};
    memcpy(header, start, MIN(length, sizeof *header));
    if (length < (header->format == 1 ? FIRMWARE_FORMAT_1_HEADER_SIZE : sizeof *header))
        return 0;
    if (header->format == 1)
        firmware_format_1_upgrade(header);
    /* The table of `count` functions is followed by their counters, which are as large. */
    return buffer_size(header) + selprof_catalog_size(header) +
           UINT64_C(2) * (header->counted_end - header->counted) +
           (header->flags & SELPROF_FIRMWARE_SENT ? sizeof(uint32_t) : 0);
}

static const char *end_of(GBytes *file)
{
    return (const char *)g_bytes_get_data(file, NULL) + g_bytes_get_size(file);
}

static bool is_complete(const char *start, const char *end)
{
    struct selprof_firmware_header header;
    uint64_t size = read_header(&header, start, end);
    if (!size || size > (size_t)(end - start))
        return false;
    if (!(header.flags & SELPROF_FIRMWARE_SENT))
        return true;
    uint32_t checksum;
    memcpy(&checksum, start + size - sizeof checksum, sizeof checksum);
    return checksum == selprof_firmware_checksum(0, start, size - sizeof checksum);
}

/* Prefers a complete profile to a truncated one. Each candidate is checked only up to the start
 * of the next, so every byte is checksummed once. */
const char *firmware_find(GBytes *file)
{
    const size_t magic_size = strlen(SELPROF_FIRMWARE_MAGIC);
    const char *start = g_bytes_get_data(file, NULL), *end = end_of(file), *found = NULL;
    start = start ? memmem(start, end - start, SELPROF_FIRMWARE_MAGIC, magic_size) : NULL;
    for (const char *next; start; start = next) {
        next = memmem(start + 1, end - start - 1, SELPROF_FIRMWARE_MAGIC, magic_size);
        if (!found || is_complete(start, next ? next : end))
            found = start;
    }
    return found;
}

static uint64_t to_fixed(double number)
{
    return number * (UINT64_C(1) << SELPROF_FRACTION_BITS);
}

static void translate_header(struct profile *profile, const struct selprof_firmware_header *found)
{
    uint64_t now = selprof_time_of(found, found->reading);
    profile->header = (struct selprof_header){
        .flags = SELPROF_PROFILE_EXITED,
        .start = MIN(found->start, now),
        .latest = now,
        .ns_per_tick = to_fixed(1e9 / found->hertz),
        .clocked_cost =
            found->cost_samples ? to_fixed((double)found->cost / found->cost_samples) : 0,
    };
    g_autofree char *name = g_path_get_basename(profile->path);
    if (g_str_has_suffix(name, SELPROF_SUFFIX))
        name[strlen(name) - strlen(SELPROF_SUFFIX)] = 0;
    g_strlcpy(profile->header.program, name, sizeof profile->header.program);
    profile->firmware.lost_calls = found->lost_calls;
    profile->firmware.flags = found->flags;
    if (!found->contexts) /* counts alone are right without the hook */
        profile->firmware.flags &= ~SELPROF_FIRMWARE_HAS_TASKS;
    if (found->systick_interrupts) /* the hook is there, and interrupts were only off for long */
        profile->firmware.flags &= ~SELPROF_FIRMWARE_MISSED_TICK;
    profile->firmware.is_untimed = now <= found->start && !found->cost;
}

bool firmware_read_header(struct profile *profile, GError **error)
{
    struct selprof_firmware_header header;
    const char *start = profile->firmware_start;
    size_t length = end_of(profile->bytes) - start;
    uint64_t size = read_header(&header, start, end_of(profile->bytes));
    if (size && (!header.format || header.format > SELPROF_FIRMWARE_FORMAT))
        return fail(error,
                    "%s: the firmware's profile has format %u, and this selprof reads up to %u; "
                    "use the selprof that the firmware was built with",
                    profile->path, header.format, SELPROF_FIRMWARE_FORMAT);
    if (size && !(header.flags & SELPROF_FIRMWARE_SENT) && length < size &&
        length >= header.capacity)
        return fail(
            error,
            "%s: the dump has the buffer, but not all that must follow it; use gdb's selprof-dump",
            profile->path);
    if (!size || length < size)
        return fail(error,
                    "%s: the firmware's profile is cut off after %zu bytes; send it again, over a "
                    "line that loses none",
                    profile->path, length);
    if (header.size > header.capacity || !header.hertz ||
        !is_complete(start, end_of(profile->bytes)))
        return fail(error,
                    "%s: the firmware's profile has changed on its way; send it again, over a "
                    "line that changes no byte, not even a line feed",
                    profile->path);
    translate_header(profile, &header);
    return true;
}

bool firmware_read_records(struct profile *profile, GError **error)
{
    struct selprof_firmware_header header;
    read_header(&header, profile->firmware_start, end_of(profile->bytes));
    return firmware_records_read(profile, &header, profile->firmware_start + buffer_size(&header),
                                 names, error);
}
