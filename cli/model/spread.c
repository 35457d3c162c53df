#include "cli/model/spread.h"

#include <math.h>

static void extend(struct range *range, double figure, struct whereabouts member)
{
    range->sum += figure;
    if (figure < range->min) {
        range->min = figure;
        range->min_at = member;
    }
    if (figure > range->max) {
        range->max = figure;
        range->max_at = member;
    }
}

/* All members so far had nothing of the function. */
static struct spread *spread_new(const struct team *team)
{
    struct spread *spread = g_new0(struct spread, 1);
    for (unsigned figure = 0; figure < SPREAD_FIGURES; figure++)
        spread->ranges[figure] = (struct range){
            .min = team->member_count ? 0 : INFINITY, .min_at = team->first, .max_at = team->first};
    return spread;
}

void team_add(struct team *team, const struct scope *member)
{
    if (!team->member_count) {
        team->first = member->where;
        team->spreads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    for (guint index = 0; index < member->rows->len; index++) {
        const struct row *row = member->rows->pdata[index];
        if (row_has_run(row) && !g_hash_table_contains(team->spreads, row->function))
            g_hash_table_insert(team->spreads, row->function, spread_new(team));
    }

    GHashTableIter each;
    g_hash_table_iter_init(&each, team->spreads);
    for (void *function, *value; g_hash_table_iter_next(&each, &function, &value);) {
        struct spread *spread = value;
        const struct row *row = g_hash_table_lookup(member->row_index, function);
        struct sums sums = row ? row->sums : (struct sums){0};
        spread->marks |= sums.marks;
        extend(&spread->ranges[SPREAD_CALLS], sums.calls, member->where);
        extend(&spread->ranges[SPREAD_TOTAL], fmax(sums.total_ns, 0), member->where);
        extend(&spread->ranges[SPREAD_SELF], fmax(sums.self_ns, 0), member->where);
    }
    team->spans_hosts |= member->where.host != team->first.host;
    team->member_count++;
}

void team_clear(struct team *team)
{
    g_clear_pointer(&team->spreads, g_hash_table_unref);
}

const struct spread *team_spread(const struct team *team, const struct function *function)
{
    return team->member_count > 1 ? g_hash_table_lookup(team->spreads, function) : NULL;
}

double range_mean(const struct team *team, const struct range *range)
{
    return range->sum / team->member_count;
}

double range_imbalance(const struct team *team, const struct range *range)
{
    return range->sum > 0 ? fmax(range->max / range_mean(team, range) - 1, 0) : 0;
}
