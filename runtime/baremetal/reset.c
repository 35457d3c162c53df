/* Starting the figures anew. The records stay, as open calls have their links. */
#include "runtime/baremetal/contexts.h"
#include "runtime/baremetal/counters.h"
#include "runtime/baremetal/lock.h"
#include "runtime/baremetal/weak_calls.h"

COLD void reset_path(path_record *path)
{
    uint32_t flags = path->flags & (SELPROF_PATH_RECURSIVE | SELPROF_PATH_INDIRECT |
                                    SELPROF_PATH_TRACED | SELPROF_PATH_ENDS_HANDLER);
    selprof_clear(&path->calls, sizeof *path - offsetof(path_record, calls));
    path->shortest = UINT32_MAX;
    path->flags = flags;
}

INLINE void reset_context(context_record *context)
{
    reset_path(&context->root);
    context->root.waiting = context->excluded = context->latest = state->now;
    frame_record *floor = (frame_record *)((char *)(context->ceiling + 1) -
                                           (SELPROF_FIRST_FRAMES << context->doublings));
    for (frame_record *frame = context->top; frame != floor; frame--) {
        frame->start = state->now;
        frame->excluded = -1;
    }
}

/* Only a path has a caller. A cell of frames has a token there, which is 0 if any is in use. */
INLINE void reset_records(uint32_t first)
{
    _Static_assert(offsetof(path_record, caller) == offsetof(frame_record, token), "see above");
    context_record *context = state->contexts;
    path_record *cell = at(state->size / SELPROF_LINK_UNIT);
    while (offset_of(--cell) >= first) {
        if (context && (void *)(cell + 1) == context + 1) {
            reset_context(context);
            cell = (path_record *)context;
            context = context->older;
        } else if (cell->caller) {
            reset_path(cell);
        }
    }
}

EXPORTED void selprof_reset(void)
{
    if (!selprof_lock(false))
        return;
    uint32_t first = sizeof *state / SELPROF_LINK_UNIT;
    if (state->ring.start)
        first = state->ring.start + state->ring.length;
    if (state->histograms.start) {
        first = state->histograms.start + state->histograms.length;
        selprof_clear(at(state->histograms.start), state->histograms.length * SELPROF_LINK_UNIT);
    }
    reset_records(first);
    for (const struct selprof_firmware_counted *each = state->counted; each < state->counted_end;
         each++)
        *counter_of(each) = is_standby(each) ? (uint8_t)*counter_of(each) : 0;
    state->flags &= ~(SELPROF_FIRMWARE_UNGUARDED | SELPROF_FIRMWARE_RING_WRAPPED);
    state->lost_calls = state->next_event = 0;
    state->start = state->now;
    state->slow_ticks = state->slow_operations = 0;
    selprof_trace_turn();
    selprof_finish();
}
