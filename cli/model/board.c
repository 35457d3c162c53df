#include "cli/model/board.h"

#include "cli/model/merge.h"
#include "cli/model/scope.h"

static void clear_stop(void *stop)
{
    g_ptr_array_unref(((struct board_stop *)stop)->open);
}

struct board *board_new(void)
{
    struct board *board = g_new0(struct board, 1);
    board->tasks = g_array_new(false, false, sizeof(struct board_task));
    board->turns = g_array_new(false, false, sizeof(struct board_turn));
    board->stops = g_array_new(false, false, sizeof(struct board_stop));
    g_array_set_clear_func(board->stops, clear_stop);
    return board;
}

void board_free(struct board *board)
{
    g_array_unref(board->tasks);
    g_array_unref(board->turns);
    g_array_unref(board->stops);
    g_free(board);
}

static int compare_tasks(const void *left, const void *right)
{
    const struct board_task *one = left, *other = right;
    return (one->cpu_ns < other->cpu_ns) - (one->cpu_ns > other->cpu_ns);
}

static void add_task(GArray *tasks, const char *text, double cpu_ns, bool is_unprivileged)
{
    const char *name = g_intern_string(text);
    guint index = 0;
    while (index < tasks->len && g_array_index(tasks, struct board_task, index).name != name)
        index++;
    if (index == tasks->len)
        g_array_append_vals(tasks, &(struct board_task){.name = name}, 1);
    g_array_index(tasks, struct board_task, index).cpu_ns += cpu_ns;
    g_array_index(tasks, struct board_task, index).is_unprivileged |= is_unprivileged;
}

static void add_tasks(GArray *tasks, const struct profile *profile)
{
    double rest_ns = profile->cpu_ns;
    for (guint index = profile->threads->len; index--;) {
        const struct profile_thread *thread = profile->threads->pdata[index];
        if (thread->stacks->len && thread->cpu_ns > 0)
            add_task(tasks, thread->name, thread->cpu_ns, thread->is_unprivileged);
        rest_ns -= thread->cpu_ns;
    }
    if (rest_ns > profile->cpu_ns / 1000)
        add_task(tasks, "all other code", rest_ns, false);
    g_array_sort(tasks, compare_tasks);
}

static void add_stop(const struct merge *merge, const struct profile_thread *thread)
{
    const struct profile_stack *stack = thread->stacks->pdata[0];
    struct board_stop stop = {g_intern_string(thread->name), g_ptr_array_new()};
    for (uint32_t index = stack->current; index != PROFILE_NO_NODE;) {
        const struct profile_node *node = stack_node(stack, index);
        g_ptr_array_insert(stop.open, 0, functions_find(merge->model->functions, node->function));
        index = node->parent;
    }
    g_array_append_val(merge->model->board->stops, stop);
}

void board_add(const struct merge *merge)
{
    const struct profile_board *found = &merge->profile->board;
    struct board *board = merge->model->board;
    if (!found->turns)
        return;
    add_tasks(board->tasks, merge->profile);
    board->fault = found->fault;
    g_array_set_size(board->stops, 0);
    for (guint index = 0; index < found->stopped->len; index++)
        add_stop(merge, found->stopped->pdata[index]);
    g_array_set_size(board->turns, 0);
    for (guint index = 0; merge->model->detail == DETAIL_TIMELINE && index < found->turns->len;
         index++) {
        const struct profile_turn *turn = &g_array_index(found->turns, struct profile_turn, index);
        struct board_turn added = {g_intern_string(turn->thread->name),
                                   merge_unix_ns(merge, turn->start),
                                   merge_unix_ns(merge, turn->end)};
        if (scope_has_thread(merge->model, turn->thread))
            g_array_append_val(board->turns, added);
    }
}
