#include "runtime/baremetal/contexts.h"

#include "runtime/baremetal/paths.h"
#include "runtime/baremetal/weak_calls.h"

SHARED context_record *selprof_own_context(void)
{
    context_record *context = state->running;
    return context && context->exception == active_exception() ? context : NULL;
}

SHARED void selprof_run_on(context_record *next)
{
    state->running = next;
    if (next) {
        uint64_t waited = state->now - next->latest;
        next->excluded += waited;
        current_path(next)->waiting += waited;
    }
    selprof_trace_turn();
}

SHARED context_record *selprof_make_context(uint32_t owner)
{
    context_record *context = selprof_allocate(sizeof *context);
    if (!context) {
        selprof_note_shortage(~owner, sizeof *context / SELPROF_CELL);
        return NULL;
    }
    context->current = offset_of(&context->root);
    context->top = context->first_frames - 1;
    context->ceiling = (frame_record *)(context + 1) - 1;
    context->older = state->contexts;
    return state->contexts = context;
}

INLINE context_record *attach_handler(uint32_t exception)
{
    context_record *context = state->contexts;
    while (context && context->exception != exception)
        context = context->older;
    if (!context && !(context = selprof_make_context(exception)))
        return NULL;
    context->exception = exception;
    context->root.flags = SELPROF_PATH_ENDS_HANDLER;
    /* One that starts a scheduler never returns. */
    selprof_unwind_to(context, 0, 0);
    context->interrupted = state->running;
    return context;
}

SHARED context_record *selprof_attach_context(void)
{
    context_record *context = selprof_own_context();
    if (context)
        return context;
    if (active_exception())
        context = attach_handler(active_exception());
    else if (!(context = state->task))
        context = state->task = selprof_make_context(state->task_id);
    if (context)
        selprof_run_on(context);
    return context;
}

SHARED context_record *selprof_context_with(selprof_offset link)
{
    if (link * SELPROF_LINK_UNIT >= state->size)
        return NULL;
    if (state->running && state->running->current == link)
        return state->running;
    const path_record *wanted = selprof_anchor_at(link);
    FOR_EACH_CONTEXT(context)
    {
        const path_record *anchor;
        for (selprof_offset open = context->current; open; open = anchor->caller) {
            if ((anchor = selprof_anchor_at(open)) == wanted)
                return context;
        }
    }
    state->flags |= SELPROF_FIRMWARE_HAS_TASKS;
    return NULL;
}
