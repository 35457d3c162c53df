#include "cli/model/team.h"

#include <math.h>

void team_time_borrowed(const struct profile_stack *stack, struct outcome *outcomes)
{
    g_autofree double *beneath = g_new0(double, stack->nodes->len);
    for (guint index = stack->nodes->len; index--;) {
        const struct profile_node *node = stack_node(stack, index);
        struct outcome *outcome = &outcomes[index];
        bool has_total = !outcome->reenters;
        if (node->site_flags & SELPROF_SITE_BORROWED && has_total)
            outcome->total = fmax(outcome->self + beneath[index], 0);
        if (node->parent != PROFILE_NO_NODE)
            beneath[node->parent] += has_total ? outcome->total : outcome->self + beneath[index];
    }
}

GHashTable *team_table_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static struct team *team_of(GHashTable *teams, struct function *region)
{
    if (!g_hash_table_contains(teams, region))
        g_hash_table_insert(teams, region, g_new0(struct team, 1));
    return g_hash_table_lookup(teams, region);
}

void team_survey(GHashTable *teams, struct functions *functions, const struct profile_stack *stack,
                 const bool *inside, struct outcome *outcomes, double ns_per_tick)
{
    if (!functions->have_teams)
        return;
    g_autofree double *at_barriers = g_new0(double, stack->nodes->len);
    for (guint index = stack->nodes->len; index--;) {
        const struct profile_node *node = stack_node(stack, index);
        if (node->parent == PROFILE_NO_NODE)
            continue;
        struct function *function = functions_find(functions, node->function);
        const struct outcome *outcome = &outcomes[index];
        struct outcome *caller = &outcomes[node->parent];
        if (function->part == SELPROF_PART_BARRIER || function->part == SELPROF_PART_TEAM)
            at_barriers[index] += outcome->self;
        at_barriers[node->parent] += at_barriers[index];
        if (function->part == SELPROF_PART_TEAM) {
            caller->self += outcome->self;
            caller->self_running += outcome->self_running;
        }

        uint64_t outer = stack_node(stack, node->parent)->function;
        if (function->part != SELPROF_PART_PARALLEL || !inside[index] || outcome->reenters ||
            functions_find(functions, outer)->part != SELPROF_PART_TEAM)
            continue;
        struct team *team = team_of(teams, function);
        team->entries += outcome->calls;
        team->work_ns += fmax(outcome->total - at_barriers[index], 0) * ns_per_tick;
        if (outcome->calls && caller->calls) {
            team->runs += caller->calls;
            team->elapsed_ns += caller->total * ns_per_tick;
        }
    }
}

void team_add_member(struct team **team, const struct team *member, uint32_t tid,
                     uint64_t processes)
{
    /* A thread of an inner team only borrows the outer region. */
    if (!member->entries)
        return;
    if (!*team) {
        *team = g_new(struct team, 1);
        **team = (struct team){.min_work_ns = INFINITY, .max_tid = tid};
    }
    struct team *all = *team;
    all->runs += member->runs;
    all->entries += member->entries;
    all->elapsed_ns += member->elapsed_ns;
    processes = MIN(processes, member->entries); /* some may never have run the region */
    all->members += processes;
    all->work_ns += member->work_ns;
    double work_ns = member->work_ns / processes;
    all->min_work_ns = fmin(all->min_work_ns, work_ns);
    if (work_ns > all->max_work_ns) {
        all->max_work_ns = work_ns;
        all->max_tid = tid;
    }
}

double team_size(const struct team *team)
{
    return (double)team->entries / team->runs;
}

double team_wait_ns(const struct team *team)
{
    return fmax(team->elapsed_ns * team_size(team) - team->work_ns, 0);
}

double team_imbalance(const struct team *team)
{
    return team->work_ns > 0 ? fmax(team->max_work_ns * team->members / team->work_ns - 1, 0) : 0;
}
