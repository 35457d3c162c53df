/* Telling stacks apart by address, for fibers that switch in assembly, where no wrapper sees it.
 *
 * A probe that comes to the runtime shows its stack pointer. The first that lies on no known stack
 * starts a fiber, with a context that belongs to whichever thread runs on that stack. From then on
 * all slots are *guarded*: they miss on purpose, so that each look-up has its stack checked. A
 * program without such fibers pays nothing. */
#ifndef SELPROF_RUNTIME_HOSTED_STACKS_H
#define SELPROF_RUNTIME_HOSTED_STACKS_H

#include "runtime/hosted/stack_map.h"

/* Of the calling function's caller. Between the runtime's entry points it differs by little. */
#define STACK_POINTER() ((uintptr_t)__builtin_dwarf_cfa())

#pragma GCC visibility push(hidden)

static inline bool is_on_stack_of(const struct context *context, uintptr_t pointer)
{
    return pointer - context->stack.low <= context->stack.size;
}

static inline bool is_near(uintptr_t one, uintptr_t other)
{
    return one - other + NEAR <= (uintptr_t)2 * NEAR;
}

/* The usual case of selprof_context_at, for the running context. */
static inline bool accept_call(struct context *context, uintptr_t pointer, uint64_t key)
{
    if (context->owner != OWNER_STACK)
        return is_on_stack_of(context, pointer);
    if (current_node(context) != &context->recorded.root)
        return is_on_stack_of(context, pointer) && pointer < context->outermost_pointer;
    if (!is_near(pointer, context->stack_anchor))
        return false;
    context->stack = (struct address_range){pointer - NEAR / 2, NEAR};
    context->outermost_pointer = pointer;
    context->outermost_key = key;
    return true;
}

/* Run on the context of the stack on which a call of the nest begins, and give it; or NULL. Without
 * a nest, it is the stack of a jump. */
struct context *selprof_context_at(uintptr_t pointer, const struct selprof_nest *nest);

/* A call that has been counted in the running context lies outside that context's stack. Gives
 * whether it does belong elsewhere, as all later calls there then will. */
bool selprof_is_stray_call(uintptr_t pointer);

/* Run on a context that was released, on that of a fiber's stack, or on the thread's own. */
bool selprof_switch_to(struct context *context);

/* In the child of a fork, which may lack some contexts. */
void selprof_remap_stacks(void);

#pragma GCC visibility pop

#endif
