#include "cli/read/profile.h"

#include <math.h>

struct profile_stack *stack_new(void)
{
    struct profile_stack *stack = g_new0(struct profile_stack, 1);
    stack->nodes = g_array_new(false, false, sizeof(struct profile_node));
    stack->extras = g_ptr_array_new_with_free_func(g_free);
    stack->frames = g_array_new(false, false, sizeof(struct profile_frame));
    stack->durations = g_array_new(false, false, sizeof(struct profile_durations));
    stack->events = g_array_new(false, false, sizeof(struct profile_event));
    stack->values = g_array_new(false, false, sizeof(struct profile_value));
    stack->slow_calls = g_array_new(false, false, sizeof(struct profile_slow_call));
    stack->slow_callees = g_array_new(false, false, sizeof(struct profile_event));
    return stack;
}

void stack_free(struct profile_stack *stack)
{
    g_array_unref(stack->nodes);
    g_ptr_array_unref(stack->extras);
    g_array_unref(stack->frames);
    g_array_unref(stack->durations);
    g_array_unref(stack->events);
    g_array_unref(stack->values);
    g_array_unref(stack->slow_calls);
    g_array_unref(stack->slow_callees);
    g_free(stack);
}

struct node_extras *stack_extras(struct profile_stack *stack, struct profile_node *node)
{
    if (!node->extras) {
        node->extras = g_new0(struct node_extras, 1);
        g_ptr_array_add(stack->extras, node->extras);
    }
    return node->extras;
}

static void thread_free(void *pointer)
{
    struct profile_thread *thread = pointer;
    g_free(thread->name);
    g_ptr_array_unref(thread->stacks);
    g_array_unref(thread->counts);
    g_free(thread);
}

struct profile_thread *profile_add_thread(struct profile *profile, selprof_offset record,
                                          char *name)
{
    struct profile_thread *thread = g_new0(struct profile_thread, 1);
    thread->record = record;
    thread->thread_count = 1;
    thread->name = name;
    thread->cpu_ns = NAN;
    thread->stacks = g_ptr_array_new_with_free_func((GDestroyNotify)stack_free);
    thread->counts = g_array_new(false, false, sizeof(struct profile_count));
    g_ptr_array_add(profile->threads, thread);
    return thread;
}

struct profile *profile_new(const char *path, GBytes *bytes)
{
    struct profile *profile = g_new0(struct profile, 1);
    profile->path = g_strdup(path);
    profile->bytes = bytes;
    profile->owned = g_ptr_array_new_with_free_func(g_free);
    profile->cpu_ns = NAN;
    profile->threads = g_ptr_array_new_with_free_func(thread_free);
    profile->catalogs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    profile->switches = g_array_new(false, false, sizeof(struct profile_switch));
    return profile;
}

char *profile_identity(const struct profile *profile)
{
    return g_strdup_printf("%s@%" G_GUINT64_FORMAT, profile->path, profile->position);
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    g_ptr_array_unref(profile->threads);
    g_ptr_array_unref(profile->catalogs);
    g_array_unref(profile->switches);
    g_clear_pointer(&profile->board.turns, g_array_unref);
    g_clear_pointer(&profile->board.stopped, g_ptr_array_unref);
    g_ptr_array_unref(profile->owned);
    g_bytes_unref(profile->bytes);
    g_free(profile->path);
    g_free(profile);
}
