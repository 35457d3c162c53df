/* What a scheduler and the handlers tell the runtime. */
#include "runtime/baremetal/contexts.h"
#include "runtime/baremetal/lock.h"
#include "runtime/baremetal/paths.h"
#include "runtime/baremetal/weak_calls.h"

INLINE bool has_name(const context_record *context, const char *name)
{
    for (size_t i = 0; i < sizeof context->name; i++) {
        if (context->name[i] != name[i])
            return false;
        if (!name[i])
            break;
    }
    return true;
}

/* End the calls of a task that nothing will return to. */
COLD void end_task(context_record *context)
{
    selprof_unwind_to(context, 0, 0);
    context->flags |= SELPROF_CONTEXT_ENDED;
}

COLD context_record *find_task(uint32_t task)
{
    FOR_EACH_CONTEXT(context)
    {
        if (context->task == task && !context->exception &&
            !(context->flags & SELPROF_CONTEXT_ENDED))
            return context;
    }
    return NULL;
}

/* An ended task's context serves the next of its name, so that a loop of them takes no more space.
 */
INLINE context_record *begin_task(uint32_t task, const char *name)
{
    FOR_EACH_CONTEXT(context)
    {
        if (context->flags & SELPROF_CONTEXT_ENDED && has_name(context, name) &&
            (*name || context->task == task)) {
            /* A task that deletes itself still makes calls on its way out. */
            selprof_unwind_to(context, 0, 0);
            context->flags &= ~SELPROF_CONTEXT_ENDED;
            return context;
        }
    }
    context_record *context = selprof_make_context(task);
    for (size_t i = 0; context && i < sizeof context->name && name[i]; i++)
        context->name[i] = name[i];
    return context;
}

EXPORTED void selprof_switch_task(const void *task, const char *name)
{
    if (!selprof_lock(false))
        return;
    if (state->task && read_control() & THREAD_UNPRIVILEGED)
        state->task->flags |= SELPROF_CONTEXT_UNPRIVILEGED;
    state->flags |= SELPROF_FIRMWARE_SWITCHED;
    if (state->sender > 0)
        state->sending_task = state->task_id;
    state->task_id = (uintptr_t)task;
    if ((state->sender > 0) != (state->task_id == state->sending_task))
        state->sender = -state->sender;
    name = name ? name : "";
    context_record *context = find_task(state->task_id);
    if (context && !has_name(context, name)) {
        end_task(context);
        context = NULL;
    }
    if (!context)
        context = begin_task(state->task_id, name);
    if (context)
        context->task = state->task_id;
    selprof_switch_own_probe(state->task, context);
    state->task = context;
    /* A scheduler switches in its lowest handler. Any other that seems to run never returned. */
    context_record *own = selprof_own_context();
    if (own && own->exception)
        own->interrupted = context;
    else
        selprof_run_on(context);
    selprof_finish();
}

EXPORTED void selprof_note_unprivileged(void)
{
    if (!is_privileged() || !is_open())
        return;
    uint32_t mask = disable_interrupts();
    state->flags |= SELPROF_FIRMWARE_UNPRIVILEGED;
    if (state->task)
        state->task->flags |= SELPROF_CONTEXT_UNPRIVILEGED;
    restore_interrupts(mask);
}

EXPORTED void selprof_end_task(const void *task)
{
    if (!selprof_lock(false))
        return;
    context_record *context = find_task((uintptr_t)task);
    if (context)
        end_task(context);
    selprof_finish();
}

EXPORTED void selprof_enter_interrupt(void)
{
    if (!active_exception() || !selprof_lock(false))
        return;
    /* Within a selected function, the handler ends with that. */
    context_record *context = selprof_attach_context();
    if (context && context->current == offset_of(&context->root)) {
        context->root.flags = 0;
        context->flags |= SELPROF_CONTEXT_ANNOUNCED;
    }
    selprof_finish();
}

EXPORTED void selprof_leave_interrupt(void)
{
    if (!active_exception() || !selprof_lock(false))
        return;
    context_record *context = selprof_own_context();
    if (context)
        context->root.flags = SELPROF_PATH_ENDS_HANDLER;
    selprof_finish();
}
