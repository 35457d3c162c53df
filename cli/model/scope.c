#include "cli/model/scope.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum match { MATCHES_NONE, MATCHES_SOME, MATCHES_ALL };

/* Of threads whose names are known only to start so. */
static enum match match_start(const char *glob, const char *start)
{
    if (g_str_has_suffix(glob, "*") && !g_str_has_suffix(glob, "\\*") && !fnmatch(glob, start, 0))
        return MATCHES_ALL;
    size_t literal = strcspn(glob, "*?[\\");
    return strncmp(glob, start, MIN(literal, strlen(start))) ? MATCHES_NONE : MATCHES_SOME;
}

/* A record may stand for many threads, and has only the last one's number. */
static enum match match_threads(const char *glob, const struct profile_thread *thread)
{
    char number[sizeof "4294967295"];
    snprintf(number, sizeof number, "%u", thread->tid);
    enum match by_name = fnmatch(glob, thread->name, 0) ? MATCHES_NONE : MATCHES_ALL;
    if (thread->has_several_names) {
        g_autofree char *start = g_strndup(thread->name, strlen(thread->name) - 1);
        by_name = match_start(glob, start);
    }
    enum match by_number = thread->thread_count > 1 ? MATCHES_SOME : MATCHES_ALL;
    return fnmatch(glob, number, 0) ? by_name : MAX(by_name, by_number);
}

static bool is_named(struct model *model, const struct profile_thread *thread)
{
    enum match best = MATCHES_NONE;
    for (char **glob = model->scope.threads; *glob; glob++) {
        enum match each = match_threads(*glob, thread);
        best = MAX(best, each);
    }
    model->inseparable_threads += best == MATCHES_SOME ? thread->thread_count : 0;
    return best == MATCHES_ALL;
}

static bool is_top(struct model *model, const struct profile_node *node)
{
    struct function *function = functions_find(model->functions, node->function);
    gpointer selected;
    if (!g_hash_table_lookup_extended(model->under_matches, function, NULL, &selected)) {
        selected = GINT_TO_POINTER(function_is_selected(function, model->scope.under));
        g_hash_table_insert(model->under_matches, function, selected);
    }
    return selected;
}

bool scope_has_thread(struct model *model, const struct profile_thread *thread)
{
    if (model->scope.threads && !is_named(model, thread))
        return false;
    for (guint each = 0; model->scope.under && each < thread->stacks->len; each++) {
        const struct profile_stack *stack = thread->stacks->pdata[each];
        for (guint index = 0; index < stack->nodes->len; index++)
            if (is_top(model, stack_node(stack, index)))
                return true;
    }
    return !model->scope.under;
}

bool *scope_find_nodes(struct model *model, const struct profile_stack *stack)
{
    bool *inside = g_new(bool, stack->nodes->len);
    for (guint index = 0; index < stack->nodes->len; index++) {
        const struct profile_node *node = stack_node(stack, index);
        inside[index] = !model->scope.under ||
                        (node->parent != PROFILE_NO_NODE && inside[node->parent]) ||
                        is_top(model, node);
    }
    return inside;
}

static bool is_open_inside(const struct profile_stack *stack, const bool *inside,
                           const struct profile_node *node)
{
    for (uint32_t index = node->parent; index != PROFILE_NO_NODE && inside[index];
         index = stack_node(stack, index)->parent)
        if (stack_node(stack, index)->function == node->function)
            return true;
    return false;
}

void scope_restore_totals(const struct profile_stack *stack, const bool *inside,
                          struct outcome *outcomes)
{
    struct times {
        double wall, running;
    };
    g_autofree struct times *beneath = g_new0(struct times, stack->nodes->len);
    for (guint index = stack->nodes->len; index--;) {
        const struct profile_node *node = stack_node(stack, index);
        struct outcome *outcome = &outcomes[index];
        if (outcome->reenters || !outcome->total) {
            beneath[index].wall += outcome->self;
            beneath[index].running += outcome->self_running;
        } else {
            beneath[index] = (struct times){outcome->total, outcome->running};
        }
        if (inside[index] && outcome->reenters && !is_open_inside(stack, inside, node)) {
            outcome->total = fmax(beneath[index].wall, 0);
            outcome->running = beneath[index].running;
            outcome->reenters = false;
        }
        if (node->parent != PROFILE_NO_NODE) {
            beneath[node->parent].wall += beneath[index].wall;
            beneath[node->parent].running += beneath[index].running;
        }
    }
}
