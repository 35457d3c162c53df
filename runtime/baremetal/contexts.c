#include "runtime/baremetal/contexts.h"

#include "runtime/baremetal/paths.h"

SHARED void selprof_run_on(selprof_offset next)
{
    if (running_context)
        running_context->latest = state->now;
    state->running = next;
    running_context = NULL;
    if (next) {
        context_record *context = running_context = at(next);
        uint64_t waited = state->now - context->latest;
        context->excluded += waited;
        ((path_record *)at(context->current))->waiting += waited;
    }
    selprof_add_event(next, SELPROF_EVENT_RUN);
}

SHARED context_record *selprof_make_context(uint32_t owner)
{
    context_record *context = selprof_allocate(sizeof *context);
    if (!context) {
        for (uint32_t part = 0; part < sizeof *context; part += SELPROF_CELL)
            selprof_note_shortage(owner + part);
        return NULL;
    }
    context->current = offset_of(&context->root);
    context->top = (uintptr_t)&context->latest;
    context->floor = offset_of(&context->latest);
    context->ceiling = offset_of(context + 1) - SELPROF_FRAME_UNITS;
    context->latest = state->start;
    context->older = state->contexts;
    state->contexts = offset_of(context);
    return context;
}

INLINE context_record *find_handler(uint32_t exception)
{
    FOR_EACH_CONTEXT(context)
    {
        if (context->exception == exception)
            return context;
    }
    return NULL;
}

SHARED context_record *selprof_attach_context(void)
{
    context_record *context = own_context();
    if (context)
        return context;
    uint32_t exception = active_exception();
    if (exception) {
        context = find_handler(exception);
        if (!context && !(context = selprof_make_context(exception)))
            return NULL;
        context->exception = exception;
        context->root.flags = SELPROF_PATH_HANDLER;
        context->flags &= ~SELPROF_CONTEXT_ANNOUNCED;
        selprof_unwind_to(context, &context->root,
                          0); /* one that starts a scheduler never returns */
        context->interrupted = running_context && running_context->exception ? state->running : 0;
    } else if (state->task) {
        context = at(state->task);
    } else {
        if (!(context = selprof_make_context(state->task_id)))
            return NULL;
        state->task = offset_of(context);
    }
    selprof_run_on(offset_of(context));
    return context;
}

SHARED void selprof_leave_handler(void)
{
    selprof_offset below = running_context->interrupted;
    selprof_run_on(below ? below : state->task);
}

SHARED context_record *selprof_context_with(selprof_offset link)
{
    if (link * SELPROF_LINK_UNIT >= state->size)
        return NULL;
    if (running_context && running_context->current == link)
        return running_context;
    selprof_offset wanted = offset_of(anchor_of(at(link)));
    FOR_EACH_CONTEXT(context)
    {
        for (selprof_offset open = context->current; open; open = outer_anchor_of(at(open))) {
            if (offset_of(anchor_of(at(open))) == wanted)
                return context;
        }
    }
    state->flags |= SELPROF_FIRMWARE_STRAY_EXIT;
    return NULL;
}
