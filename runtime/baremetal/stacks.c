#include "runtime/baremetal/stacks.h"

void *port_allocate(struct stack *stack, size_t size)
{
    (void)stack;
    return selprof_allocate(size);
}

/* `next` is 0 for a task that has no stack yet. */
static void run_on(selprof_offset next)
{
    uint64_t now = port_clock();
    if (state->header.running)
        ((struct stack *)at(state->header.running))->recorded.latest = now;
    state->header.running = next;
    if (next) {
        struct stack *stack = at(next);
        top_frame(stack)->callees += now - stack->recorded.latest;
    }
}

static bool is_in_handler(void)
{
    return state->header.running && ((struct stack *)at(state->header.running))->recorded.exception;
}

static selprof_offset find_stack(uint32_t exception, uint32_t task)
{
    for (struct stack *stack = at(state->header.stacks); stack != at(0);
         stack = at(stack->recorded.older)) {
        if (stack->recorded.exception == exception && stack->recorded.task == task)
            return offset_of(stack);
    }
    return 0;
}

static selprof_offset make_stack(uint32_t exception, uint32_t task)
{
    struct stack *stack = selprof_allocate(sizeof *stack);
    if (!stack || !selprof_grow_frames(stack))
        return 0;
    stack->recorded.exception = exception;
    stack->recorded.task = task;
    const char *name = state->task_name;
    for (size_t i = 0; name && i < sizeof stack->recorded.name && name[i]; i++)
        stack->recorded.name[i] = name[i];
    set_current(stack, &stack->recorded.root);
    stack->recorded.older = state->header.stacks;
    return state->header.stacks = offset_of(stack);
}

/* End the calls of a stack that nothing will return to. */
RARELY_RUN void clear_stack(struct stack *stack)
{
    selprof_unwind_to(stack, &stack->recorded.root, 0, stack->recorded.latest);
    stack->recorded.is_losing = false;
}

__attribute__((noinline)) struct stack *selprof_attach_stack(void)
{
    uint32_t exception = active_exception();
    uint32_t task = exception ? 0 : state->task;
    selprof_offset link = find_stack(exception, task);
    if (!link && !(link = make_stack(exception, task)))
        return NULL;
    struct stack *stack = at(link);
    if (exception) {
        stack->recorded.root.flags = SELPROF_PATH_HANDLER;
        clear_stack(stack); /* a handler that starts a scheduler never returns */
        stack->recorded.interrupted = is_in_handler() ? state->header.running : 0;
    } else {
        state->task_stack = link;
    }
    run_on(link);
    return stack;
}

void selprof_leave_handler(const struct stack *stack)
{
    run_on(stack->recorded.interrupted ? stack->recorded.interrupted : state->task_stack);
}

struct stack *selprof_stack_with(selprof_offset path)
{
    for (struct stack *stack = at(state->header.stacks); stack != at(0);
         stack = at(stack->recorded.older)) {
        for (path_record *open = current_node(stack); open != at(0); open = at(open->caller)) {
            if (offset_of(open) == path)
                return stack;
        }
    }
    return NULL;
}

EXPORTED void selprof_switch_task(const void *task, const char *name)
{
    uint32_t mask = selprof_take_buffer(false);
    if (mask == TAKEN)
        return;
    state->task = (uintptr_t)task;
    state->task_name = name;
    state->task_stack = find_stack(0, state->task);
    if (!is_in_handler())
        run_on(state->task_stack);
    release_buffer(mask);
}

EXPORTED void selprof_end_task(const void *task)
{
    uint32_t mask = selprof_take_buffer(false);
    if (mask == TAKEN)
        return;
    run_on(state->header.running);
    selprof_offset link = find_stack(0, (uintptr_t)task);
    if (link)
        clear_stack(at(link));
    release_buffer(mask);
}
