#include "runtime/hosted/jumps.h"

#include "runtime/frames.h"
#include "runtime/hosted/meters.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/probes.h"

/* From the Itanium C++ ABI. */
enum { CLEANUP_PHASE = 2, CONTINUE_UNWIND = 8 };

static uint64_t mark_of(const struct stack *stack)
{
    return (uint64_t)stack->recorded.depth << 32 | offset_of(current_node(stack));
}

PORT_PROBE uint64_t SELPROF_SYMBOL(checkpoint)(void)
{
    /* Fibers may switch by jumps, and then each mark must name its stack. */
    struct stack *stack =
        selprof_thread_has_fibers && selprof_profile ? selprof_attach_stack() : running_stack;
    if (!stack || stack == &selprof_no_stack)
        return 0;
    stack->jump_target = true;
    return mark_of(stack);
}

static void rewind_to_top(void)
{
    struct stack *stack = running_stack;
    step_meters(0, METERS_STOP);
    if (stack->recorded.flags & SELPROF_STACK_FIBER)
        selprof_suspend_stack(HOLDER_SUSPENDED);
    else if (!is_idle(stack))
        selprof_unwind_to(stack, &stack->recorded.root, 0, port_clock());
}

PORT_PROBE void SELPROF_SYMBOL(rewind)(uint64_t mark)
{
    struct selprof_node *node = at((selprof_offset)mark);
    if (!mark) {
        rewind_to_top();
    } else if (node->site == ROOT_SITE || block_of(node)->key) { /* else a fork left it behind */
        struct stack *stack = stack_of(node);
        bool switches = stack != running_stack;
        step_meters(switches ? 0 : mark >> 32, METERS_STOP);
        if ((!switches || selprof_resume_stack(stack)) && mark_of(stack) != mark)
            selprof_unwind_to(stack, node, mark >> 32, port_clock());
        if (switches)
            step_meters(0, METERS_RESUME);
    }
}

uint64_t selprof_switch_away(bool will_return)
{
    const struct stack *stack = running_stack;
    uint64_t mark = !is_idle(stack) || stack->jump_target ? mark_of(stack) : 0;
    selprof_thread_has_fibers = true;
    step_meters(0, METERS_STOP);
    selprof_suspend_stack(will_return ? HOLDER_SUSPENDED : HOLDER_ABANDONED);
    return mark;
}

void selprof_switched_back(uint64_t mark)
{
    /* A thread that arrives with a stack has come from a fiber's end. */
    if (running_stack != &selprof_no_stack && is_idle(running_stack) &&
        (selprof_offset)mark != offset_of(current_node(running_stack)))
        running_stack->jump_target = false;
    selprof_switch_away(false);
    if (mark)
        SELPROF_SYMBOL(rewind)(mark);
}

/* The frames above have had their turn, so the current node is this frame's if any is. */
int SELPROF_SYMBOL(personality)(int version, int actions, uint64_t exception_class, void *exception,
                                void *context, uint64_t physical_function)
{
    (void)version, (void)exception_class, (void)exception, (void)context;
    struct stack *stack = running_stack;
    if (!(actions & CLEANUP_PHASE) || is_idle(stack))
        return CONTINUE_UNWIND;
    struct selprof_node *node = current_node(stack);
    if (((const struct selprof_nest *)at(block_of(node)->nest))->physical_function !=
        physical_function)
        return CONTINUE_UNWIND;
    for (bool in_block = true; in_block;) {
        if (top_frame(stack)->node == offset_of(node))
            step_meters(stack->recorded.depth - 1, METERS_STOP);
        SELPROF_SYMBOL(unwind)(node);
        in_block = node->site != 0;
        node = selprof_parent_node(node);
        stack->recorded.current = address_of(node);
    }
    return CONTINUE_UNWIND;
}
