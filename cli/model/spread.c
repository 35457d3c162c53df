#include "cli/model/spread.h"

#include <math.h>

static void extend(struct range *range, double figure, struct process_identity member)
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
static struct spread *spread_new(const struct cohort *cohort)
{
    struct spread *spread = g_new0(struct spread, 1);
    for (unsigned figure = 0; figure < SPREAD_FIGURES; figure++)
        spread->ranges[figure] = (struct range){.min = cohort->member_count ? 0 : INFINITY,
                                                .min_at = cohort->first,
                                                .max_at = cohort->first};
    return spread;
}

void cohort_add(struct cohort *cohort, const struct aggregate *member)
{
    if (!cohort->member_count) {
        cohort->first = member->where;
        cohort->spreads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    for (guint index = 0; index < member->rows->len; index++) {
        const struct row *row = member->rows->pdata[index];
        if (row_has_run(row) && !g_hash_table_contains(cohort->spreads, row->function))
            g_hash_table_insert(cohort->spreads, row->function, spread_new(cohort));
    }

    GHashTableIter each;
    g_hash_table_iter_init(&each, cohort->spreads);
    for (void *function, *value; g_hash_table_iter_next(&each, &function, &value);) {
        struct spread *spread = value;
        const struct row *row = g_hash_table_lookup(member->row_index, function);
        struct sums sums = row ? row->sums : (struct sums){0};
        spread->flags |= sums.flags;
        extend(&spread->ranges[SPREAD_CALLS], sums.calls, member->where);
        extend(&spread->ranges[SPREAD_TOTAL], fmax(sums.total_ns, 0), member->where);
        extend(&spread->ranges[SPREAD_SELF], fmax(sums.self_ns, 0), member->where);
    }
    cohort->spans_hosts |= member->where.host != cohort->first.host;
    cohort->member_count++;
}

void cohort_clear(struct cohort *cohort)
{
    g_clear_pointer(&cohort->spreads, g_hash_table_unref);
}

const struct spread *cohort_spread(const struct cohort *cohort, const struct function *function)
{
    return cohort->member_count > 1 ? g_hash_table_lookup(cohort->spreads, function) : NULL;
}

double range_mean(const struct cohort *cohort, const struct range *range)
{
    return range->sum / cohort->member_count;
}

double range_imbalance(const struct cohort *cohort, const struct range *range)
{
    return range->sum > 0 ? fmax(range->max / range_mean(cohort, range) - 1, 0) : 0;
}
