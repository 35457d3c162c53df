#include "runtime/baremetal/paths.h"

INLINE bool grow_frames(context_record *context)
{
    uint32_t units = context->ceiling + SELPROF_FRAME_UNITS - context->floor;
    frame_record *floor = selprof_allocate(2 * units * SELPROF_LINK_UNIT);
    if (!floor)
        return false;
    selprof_copy(floor, at(context->floor), units * SELPROF_LINK_UNIT);
    context->floor = offset_of(floor);
    uint32_t top = context->floor + units - SELPROF_FRAME_UNITS;
    top_frame(context) = at(top);
    context->ceiling = top + units;
    return true;
}

SHARED path_record *selprof_find_path(context_record *context, uint32_t key)
{
    path_record *caller = at(context->current);
    path_record *anchor = anchor_of(caller);
    uint32_t flags =
        caller->flags & (SELPROF_PATH_RECURSIVE | SELPROF_PATH_HANDLER) ? SELPROF_PATH_INDIRECT : 0;
    selprof_link *link = &anchor->callees;
    for (uint32_t bits = key; *link;) {
        path_record *path = at(*link);
        if (path->key == key && (path->flags & SELPROF_PATH_INDIRECT) == flags &&
            ((path_record *)at(path->caller))->key == caller->key)
            return path;
        bits >>= 1;
        link = &path->branches[bits & 1];
    }
    bool is_recursive = selprof_is_open_under(offset_of(anchor), key & ~SELPROF_KEY_RESUMED);
    if (!is_recursive && top_frame(context) == at(context->ceiling) && !grow_frames(context))
        return NULL;
    path_record *path = selprof_allocate(sizeof *path);
    if (!path)
        return NULL;
    path->key = key;
    path->caller = context->current;
    path->shortest = UINT32_MAX;
    if (is_recursive) {
        flags |= SELPROF_PATH_RECURSIVE;
        path->anchor = offset_of(anchor);
    }
    path->flags = flags;
    signal_fence();
    *link = offset_of(path);
    return path;
}

SHARED void selprof_note_extremes(path_record *path, uint32_t wall, uint32_t running,
                                  uint32_t probes)
{
    if (wall < path->shortest)
        path->shortest = wall;
    if (path->flags & SELPROF_PATH_RECURSIVE)
        return;
    if (wall > path->longest)
        path->longest = wall;
    /* An overflow only takes too little away. */
    uint32_t cost = probes * state->probe_cost >> COST_SHIFT;
    if (running >= SELPROF_COARSE)
        cost >>= SELPROF_COARSE_SHIFT;
    if (running > cost && running - cost > path->worst)
        path->worst = running - cost;
}

COLD uint32_t pack(uint64_t ticks)
{
    return selprof_pack_ticks(ticks);
}

/* A recursion has no frames, so its depth costs no RAM. Only its innermost calls have a length. */
SHARED void selprof_end_call(context_record *context, path_record *path)
{
    uint64_t now = context == running_context ? state->now : context->latest;
    if (path->flags & SELPROF_PATH_TRACED)
        selprof_add_event(offset_of(path), SELPROF_EVENT_EXIT);
    if (path->flags & SELPROF_PATH_RECURSIVE) {
        path->unreturned -= path->unreturned != 0;
        if (path->flags & SELPROF_PATH_CLOCKED)
            selprof_note_extremes(path, pack(now - path->start), 0, 0);
        path->flags &= ~SELPROF_PATH_CLOCKED;
        return;
    }
    const frame_record *frame = top_frame(context)--;
    if (frame->excluded == SELPROF_BEFORE_RESET)
        return;
    uint64_t wall = now - frame->start;
    uint32_t packed = pack(wall);
    selprof_note_extremes(path, packed, pack(wall - (context->excluded - frame->excluded)),
                          context->probes - frame->probes);
    if (state->histograms.start)
        selprof_histograms.note(offset_of(path), packed);
}

SHARED void selprof_unwind_to(context_record *context, path_record *path, uint32_t flags)
{
    while (context->current != offset_of(path)) {
        path_record *open = anchor_of(at(context->current));
        if (open == anchor_of(path) || !open->caller)
            break;
        selprof_end_call(context, open);
        open->unreturned++;
        open->flags |= flags;
        context->flags |= SELPROF_CONTEXT_JUMPED;
        context->current = open->caller;
    }
    context->current = offset_of(path);
    context->dropped = 0;
}
