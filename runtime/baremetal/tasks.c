/* What a scheduler and the handlers tell the runtime. */
#include "runtime/baremetal/contexts.h"
#include "runtime/baremetal/lock.h"
#include "runtime/baremetal/paths.h"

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
    selprof_unwind_to(context, &context->root, 0);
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
    uint32_t mask = selprof_lock(false);
    if (mask == LOCK_FAILED)
        return;
    if (state->task && is_thread_unprivileged())
        ((context_record *)at(state->task))->flags |= SELPROF_CONTEXT_UNPRIVILEGED;
    state->flags |= SELPROF_FIRMWARE_SWITCHED;
    state->task_id = (uintptr_t)task;
    name = name ? name : "";
    context_record *context = find_task(state->task_id);
    if (context && !has_name(context, name)) {
        end_task(context);
        context = NULL;
    }
    if (!context)
        context = begin_task(state->task_id, name);
    state->task = 0;
    if (context) {
        context->task = state->task_id;
        state->task = offset_of(context);
    }
    if (!running_context || !running_context->exception)
        selprof_run_on(state->task);
    selprof_finish(mask);
}

EXPORTED void selprof_note_unprivileged(void)
{
    if (!is_privileged() || !is_open())
        return;
    uint32_t mask = disable_interrupts();
    state->flags |= SELPROF_FIRMWARE_UNPRIVILEGED;
    if (state->task)
        ((context_record *)at(state->task))->flags |= SELPROF_CONTEXT_UNPRIVILEGED;
    restore_interrupts(mask);
}

EXPORTED void selprof_end_task(const void *task)
{
    uint32_t mask = selprof_lock(false);
    if (mask == LOCK_FAILED)
        return;
    context_record *context = find_task((uintptr_t)task);
    if (context)
        end_task(context);
    selprof_finish(mask);
}

EXPORTED void selprof_enter_interrupt(void)
{
    uint32_t mask = active_exception() ? selprof_lock(false) : LOCK_FAILED;
    if (mask == LOCK_FAILED)
        return;
    /* Within a selected function, the handler ends with that. */
    context_record *context = selprof_attach_context();
    if (context && context->current == offset_of(&context->root))
        context->flags |= SELPROF_CONTEXT_ANNOUNCED;
    selprof_finish(mask);
}

EXPORTED void selprof_leave_interrupt(void)
{
    uint32_t mask = active_exception() ? selprof_lock(false) : LOCK_FAILED;
    if (mask == LOCK_FAILED)
        return;
    context_record *context = own_context();
    if (context) {
        context->flags &= ~SELPROF_CONTEXT_ANNOUNCED;
        if (context->current == offset_of(&context->root))
            selprof_leave_handler();
    }
    selprof_finish(mask);
}
