/* The durations of each path's calls, for SELPROF_PERCENTILES. */
#include "runtime/baremetal/options/area.h"
#include "runtime/baremetal/weak_calls.h"

enum { MOST_TRIES = 16, MERGED_BUCKETS = 4 };

/* Like selprof_bucket(), which needs libgcc; but several share the middle one, to save RAM. */
INLINE uint32_t bucket_of(uint32_t packed)
{
    if (packed < SELPROF_ROW_BUCKETS)
        return packed;
    uint32_t shift = packed < SELPROF_COARSE ? 0 : SELPROF_COARSE_SHIFT;
    for (packed &= ~SELPROF_COARSE; packed >= 2 * SELPROF_ROW_BUCKETS; packed >>= 1)
        shift++;
    return ((shift * SELPROF_ROW_BUCKETS + packed) & -MERGED_BUCKETS) + MERGED_BUCKETS / 2;
}

void selprof_open_histograms(void)
{
    set_aside(&state->histograms, selprof_histograms.length);
}

void selprof_note_duration(path_record *path, uint32_t packed)
{
    if (!state->histograms.start)
        return;
    uint32_t link = offset_of(path);
    struct selprof_firmware_bucket *table = at(state->histograms.start);
    uint32_t length = state->histograms.length;
    uint32_t bucket = bucket_of(packed);
    uint32_t index = ((link << 11 | bucket) * 0x9e3779b1 >> 16) * length >> 16;
    for (uint32_t tries = 0; tries < MOST_TRIES; tries++) {
        struct selprof_firmware_bucket *entry = &table[index];
        if (!entry->path ||
            (entry->path == link && entry->bucket == bucket && entry->calls != UINT32_MAX)) {
            *entry = (struct selprof_firmware_bucket){link, bucket, entry->calls + 1};
            return;
        }
        index = index + 1 < length ? index + 1 : 0;
    }
    path->flags |= SELPROF_PATH_LACKS_HISTOGRAM;
}
