#include "runtime/hosted/arena.h"

#include "runtime/hosted/calibration.h"

enum { CACHE_LINE = 64, MIN_CHUNK = 1024, MAX_CHUNK = 32768 };

struct selprof_header *selprof_profile;
bool selprof_arena_full, selprof_fast_path_is_safe;
uint32_t selprof_thread_count;
uintptr_t selprof_slots_below;

static uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) & ~(unit - 1);
}

static bool open_profile(void)
{
    struct selprof_header *header = port_open_profile();
    if (!header)
        return false;
    header->format = SELPROF_FORMAT;
    header->base = address_of(header);
    header->size = round_up(sizeof *header, CACHE_LINE);
    uint64_t magic;
    selprof_copy(&magic, SELPROF_MAGIC, sizeof magic);
    __atomic_store_n((uint64_t *)header->magic, magic, __ATOMIC_RELEASE);
    selprof_profile = header;
    selprof_fast_path_is_safe = port_clock_is_cycles();
    selprof_calibrate();
    return true;
}

/* Each thread has its own counts of every pair of caller and callee. */
uint32_t selprof_reserve_size(void)
{
    enum { PER_THREAD = 512 << 10, MIN_THREADS = 32 };
    uint32_t limit = selprof_profile->size_limit;
    uint64_t threads = selprof_thread_count > MIN_THREADS ? selprof_thread_count : MIN_THREADS;
    uint64_t ample = threads * PER_THREAD;
    return limit / 4 > ample ? limit / 4 : limit / 8 * 7 < ample ? limit / 8 * 7 : ample;
}

void *selprof_allocate(uint64_t size)
{
    if (selprof_arena_full || (!selprof_profile && !open_profile())) {
        selprof_arena_full = true;
        return NULL;
    }
    selprof_offset start = selprof_profile->size;
    uint64_t end = start + round_up(size, CACHE_LINE);
    if (!port_extend_profile(end)) {
        selprof_arena_full = true;
        selprof_fast_path_is_safe = false;
        selprof_profile->flags |= SELPROF_PROFILE_INCOMPLETE;
        return NULL;
    }
    selprof_profile->size = end;
    return at(start);
}

void *selprof_allocate_in(struct chunk *chunk, uint64_t size)
{
    size = round_up(size, sizeof(uint64_t));
    if (chunk->end - chunk->next < size) {
        uint32_t ahead = chunk->taken / 4 < MAX_CHUNK ? chunk->taken / 4 : MAX_CHUNK;
        uint64_t wanted = round_up(size + (ahead > MIN_CHUNK ? ahead : MIN_CHUNK), CACHE_LINE);
        void *more = selprof_allocate(wanted);
        if (!more)
            return NULL;
        if (offset_of(more) != chunk->end)
            chunk->next = offset_of(more);
        chunk->end = offset_of(more) + wanted;
        chunk->taken += wanted;
    }
    chunk->next += size;
    return at(chunk->next - size);
}
