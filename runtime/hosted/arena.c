#include "runtime/hosted/arena.h"

enum { CACHE_LINE = 64, MIN_CHUNK = 1024, MAX_CHUNK = 32768 };

struct selprof_header *selprof_profile;
bool selprof_arena_full, selprof_fast_path_is_safe;

uintptr_t selprof_slots_below;

void selprof_publish_magic(struct selprof_header *header)
{
    uint64_t magic;
    selprof_copy(&magic, SELPROF_MAGIC, sizeof magic);
    __atomic_store_n((uint64_t *)header->magic, magic, __ATOMIC_RELEASE);
}

void selprof_begin_profile(struct selprof_header *header)
{
    header->format = SELPROF_FORMAT;
    header->base = address_of(header);
    header->size = round_up(sizeof(struct profile), CACHE_LINE);
    selprof_profile = header;
    selprof_fast_path_is_safe = port_clock_is_cycles();
}

void *selprof_allocate(uint64_t size)
{
    if (!selprof_profile && !selprof_arena_full && !port_open_profile())
        selprof_arena_full = true;
    if (selprof_arena_full)
        return NULL;
    selprof_offset start = selprof_profile->size;
    uint64_t end = start + round_up(size, CACHE_LINE);
    if (!port_extend_profile(end)) {
        selprof_arena_full = true;
        selprof_fast_path_is_safe = false;
        set_profile_flag(SELPROF_PROFILE_INCOMPLETE);
        return NULL;
    }
    selprof_profile->size = end;
    return at(start);
}

void *selprof_allocate_in(struct chunk *chunk, uint64_t size)
{
    size = round_up(size, sizeof(uint64_t));
    if (chunk->next + size > chunk->end) {
        uint32_t ahead = chunk->taken / 4 < MAX_CHUNK ? chunk->taken / 4 : MAX_CHUNK;
        uint64_t wanted = round_up(size + (ahead > MIN_CHUNK ? ahead : MIN_CHUNK), CACHE_LINE);
        void *more = selprof_allocate(wanted);
        if (!more)
            return NULL;
        if (offset_of(more) != chunk->end)
            chunk->next = offset_of(more);
        signal_fence(); /* a child may reuse the chunk of one that was killed here */
        chunk->end = offset_of(more) + wanted;
        chunk->taken += wanted;
    }
    chunk->next += size;
    return at(chunk->next - size);
}

static void replace_chunk(struct chunk *chunk, selprof_offset start, selprof_offset end)
{
    chunk->end = 0; /* a child may reuse the chunk of one that was killed here */
    signal_fence();
    chunk->next = start;
    signal_fence();
    chunk->end = end;
}

void selprof_take_huge_page(struct chunk *blocks, struct chunk *rest)
{
    selprof_offset start = selprof_profile->size;
    selprof_offset page = round_up(start, HUGE_PAGE);
    if (!selprof_allocate(page + HUGE_PAGE - start))
        return;
    if (page - start > MAX_CHUNK)
        replace_chunk(rest, start, page);
    replace_chunk(blocks, page, page + HUGE_PAGE - SELPROF_SLOT_WINDOW);
}
