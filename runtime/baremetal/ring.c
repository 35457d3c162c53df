/* The latest events, for SELPROF_TRACE. */
#include "runtime/baremetal/buffer.h"

EXPORTED void selprof_open_ring(void)
{
    selprof_set_aside(&state->ring, selprof_ring.length);
}

/* The ring stands still while it is being sent. */
EXPORTED void selprof_note_event(uint32_t link, uint32_t kind)
{
    if (state->sender || !state->ring.length)
        return;
    struct selprof_firmware_event *event = at(state->ring.start + state->next_event);
    event->time = state->now;
    event->link = link;
    event->time_high_and_kind = (uint32_t)(state->now >> 32) << 2 | kind;
    if (++state->next_event == state->ring.length) {
        state->next_event = 0;
        state->flags |= SELPROF_FIRMWARE_RING_WRAPPED;
    }
}
