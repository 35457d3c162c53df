#include "runtime/baremetal/paths.h"

#include "runtime/baremetal/weak_calls.h"

SHARED path_record *selprof_anchor_at(selprof_offset link)
{
    path_record *path = at(link);
    return path->flags & SELPROF_PATH_RECURSIVE ? at(path->anchor) : path;
}

INLINE bool grow_frames(context_record *context)
{
    size_t size = SELPROF_FIRST_FRAMES << context->doublings;
    char *frames = selprof_allocate(2 * size);
    if (!frames)
        return false;
    selprof_copy(frames, (char *)(context->top + 1) - size, size);
    context->doublings++;
    context->top = (frame_record *)(frames + size) - 1;
    context->ceiling = (frame_record *)((char *)context->top + size);
    return true;
}

SHARED path_record *selprof_find_path(context_record *context, uint32_t key)
{
    path_record *anchor = selprof_anchor_at(context->current);
    uint32_t flags =
        (current_path(context)->flags & SELPROF_PATH_RECURSIVE) * SELPROF_PATH_INDIRECT;
    selprof_link *link = &anchor->callees;
    for (uint32_t bits = key; *link;) {
        path_record *path = at(*link);
        if (path->key == key && (path->flags & SELPROF_PATH_INDIRECT) == flags &&
            ((path_record *)at(path->caller))->key == current_path(context)->key)
            return path;
        bits >>= 1;
        link = &path->branches[bits & 1];
    }
    selprof_offset outer = offset_of(anchor);
    if (selprof_is_open_under(outer, key & ~SELPROF_KEY_RESUMED))
        flags += SELPROF_PATH_RECURSIVE;
    else if (context->top == context->ceiling && !grow_frames(context))
        return NULL;
    else
        outer = 0;
    path_record *path = selprof_allocate(sizeof *path);
    if (!path)
        return NULL;
    path->key = key;
    path->caller = context->current;
    path->anchor = outer;
    path->shortest = UINT32_MAX;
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

/* Replaces a figure by how far it has moved since, and gives that packed. */
COLD uint32_t subtract_from(uint64_t *former, const uint64_t *latest)
{
    return selprof_pack_ticks(*former = *latest - *former);
}

/* A recursion has no frames, so its depth costs no RAM. Only its innermost calls have a length. */
SHARED void selprof_end_call(context_record *context, path_record *path)
{
    selprof_trace_exit(path);
    if (path->flags & SELPROF_PATH_RECURSIVE) {
        if (path->unreturned)
            path->unreturned--;
        if (path->flags & SELPROF_PATH_CLOCKED) {
            path->flags -= SELPROF_PATH_CLOCKED;
            selprof_note_extremes(path, subtract_from(&path->start, &context->latest), 0, 0);
        }
        return;
    }
    frame_record *frame = context->top--;
    if (frame->excluded < 0)
        return;
    uint64_t *excluded = (uint64_t *)&frame->excluded;
    uint32_t wall = subtract_from(&frame->start, &context->latest);
    subtract_from(excluded, &context->excluded);
    uint32_t running = subtract_from(excluded, &frame->start);
    selprof_note_extremes(path, wall, running, context->probes - frame->probes);
    selprof_note_duration(path, wall);
}

SHARED void selprof_unwind_to(context_record *context, selprof_offset link, uint32_t flags)
{
    const path_record *anchor = selprof_anchor_at(link);
    for (path_record *open;
         (open = selprof_anchor_at(context->current)) != anchor && open->caller;) {
        selprof_end_call(context, open);
        open->unreturned++;
        open->flags |= flags;
        context->current = open->caller;
    }
    if (link)
        context->current = link;
    context->dropped = 0;
}
