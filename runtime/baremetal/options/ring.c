/* The latest events, for SELPROF_TRACE. */
#include "runtime/baremetal/options/area.h"
#include "runtime/baremetal/weak_calls.h"

void selprof_open_ring(void)
{
    set_aside(&state->ring, selprof_ring.length);
}

/* The ring stands still while it is being sent. */
COLD void add_event(const void *record, enum selprof_event_kind kind)
{
    if (!state->ring.start || (state->sender && kind != SELPROF_EVENT_PAUSE))
        return;
    struct selprof_firmware_event *event = at(state->ring.start + state->next_event);
    event->time = state->now;
    event->link = record ? offset_of(record) : 0;
    event->time_high_and_kind = (uint32_t)(state->now >> 32) << 2 | kind;
    if (++state->next_event == state->ring.length) {
        state->next_event = 0;
        state->flags |= SELPROF_FIRMWARE_RING_WRAPPED;
    }
}

void selprof_trace_entry(path_record *path, uint32_t flags)
{
    path->flags = (path->flags & ~SELPROF_PATH_TRACED) | flags;
    if (flags)
        add_event(path, SELPROF_EVENT_ENTER);
}

void selprof_trace_exit(const path_record *path)
{
    if (path->flags & SELPROF_PATH_TRACED)
        add_event(path, SELPROF_EVENT_EXIT);
}

void selprof_trace_turn(void)
{
    add_event(state->running, SELPROF_EVENT_RUN);
}

void selprof_trace_sender(void)
{
    if (state->sender)
        add_event(NULL, SELPROF_EVENT_PAUSE);
    else
        selprof_trace_turn();
}
