#include "runtime/baremetal/contexts.h"

void *port_allocate(struct context *context, size_t size)
{
    (void)context;
    return selprof_allocate(size);
}

/* `next` is 0 for a task that has no context yet. */
static void run_on(selprof_offset next)
{
    uint64_t now = port_clock();
    if (state->header.running)
        ((struct context *)at(state->header.running))->recorded.latest = now;
    state->header.running = next;
    if (next) {
        struct context *context = at(next);
        top_frame(context)->callees += now - context->recorded.latest;
    }
}

static bool is_in_handler(void)
{
    return state->header.running &&
           ((struct context *)at(state->header.running))->recorded.exception;
}

static selprof_offset find_context(uint32_t exception, uint32_t task)
{
    for (struct context *context = at(state->header.contexts); context != at(0);
         context = at(context->recorded.older)) {
        if (context->recorded.exception == exception && context->recorded.task == task)
            return offset_of(context);
    }
    return 0;
}

static selprof_offset make_context(uint32_t exception, uint32_t task)
{
    struct context *context = selprof_allocate(sizeof *context);
    if (!context || !selprof_grow_frames(context))
        return 0;
    context->recorded.exception = exception;
    context->recorded.task = task;
    const char *name = state->task_name;
    for (size_t i = 0; name && i < sizeof context->recorded.name && name[i]; i++)
        context->recorded.name[i] = name[i];
    set_current(context, &context->recorded.root);
    context->recorded.older = state->header.contexts;
    return state->header.contexts = offset_of(context);
}

/* End the calls of a context that nothing will return to. */
COLD void clear_context(struct context *context)
{
    selprof_unwind_to(context, &context->recorded.root, 0, context->recorded.latest);
    context->recorded.is_dropping = false;
}

__attribute__((noinline)) struct context *selprof_attach_context(void)
{
    uint32_t exception = active_exception();
    uint32_t task = exception ? 0 : state->task;
    selprof_offset link = find_context(exception, task);
    if (!link && !(link = make_context(exception, task)))
        return NULL;
    struct context *context = at(link);
    if (exception) {
        context->recorded.root.flags = SELPROF_PATH_HANDLER;
        clear_context(context); /* a handler that starts a scheduler never returns */
        context->recorded.interrupted = is_in_handler() ? state->header.running : 0;
    } else {
        state->task_context = link;
    }
    run_on(link);
    return context;
}

void selprof_leave_handler(const struct context *context)
{
    run_on(context->recorded.interrupted ? context->recorded.interrupted : state->task_context);
}

struct context *selprof_context_with(selprof_offset path)
{
    for (struct context *context = at(state->header.contexts); context != at(0);
         context = at(context->recorded.older)) {
        for (path_record *open = current_node(context); open != at(0); open = at(open->caller)) {
            if (offset_of(open) == path)
                return context;
        }
    }
    return NULL;
}

EXPORTED void selprof_switch_task(const void *task, const char *name)
{
    uint32_t mask = selprof_lock_buffer(false);
    if (mask == LOCK_FAILED)
        return;
    state->task = (uintptr_t)task;
    state->task_name = name;
    state->task_context = find_context(0, state->task);
    if (!is_in_handler())
        run_on(state->task_context);
    unlock_buffer(mask);
}

EXPORTED void selprof_end_task(const void *task)
{
    uint32_t mask = selprof_lock_buffer(false);
    if (mask == LOCK_FAILED)
        return;
    run_on(state->header.running);
    selprof_offset link = find_context(0, (uintptr_t)task);
    if (link)
        clear_context(at(link));
    unlock_buffer(mask);
}
