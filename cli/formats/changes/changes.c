#include "cli/formats/changes/changes.h"

#include <math.h>

#include "cli/diff/verdict.h"
#include "cli/formats/common/metrics.h"
#include "cli/formats/common/notes.h"

#define LOCATION_DROP_ORDER 1

const char *const changes_side_names[SIDES] = {"Before", "After"};

enum column {
    COLUMN_VERDICT,
    COLUMN_CHANGE,
    COLUMN_NOISE,
    COLUMN_BEFORE,
    COLUMN_AFTER,
    COLUMN_STEADY,
    COLUMN_SELF,
    COLUMN_CALLS,
    COLUMN_MORE_CALLS,
    COLUMNS
};

static const struct grid_column columns[COLUMNS + 1] = {
    [COLUMN_VERDICT] = {.title = "verdict"},
    [COLUMN_CHANGE] = {.title = "change"},
    [COLUMN_NOISE] = {"noise", .drop_order = 5},
    [COLUMN_BEFORE] = {"before", .drop_order = 4},
    [COLUMN_AFTER] = {.title = "after"},
    [COLUMN_STEADY] = {.title = ""},
    [COLUMN_SELF] = {"+self", .drop_order = 2},
    [COLUMN_CALLS] = {"calls", .drop_order = 3},
    [COLUMN_MORE_CALLS] = {"+calls", .drop_order = GRID_LAST_RESORT},
};

const char *changes_verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_SLOWER] = "slower",     [VERDICT_FASTER] = "faster",     [VERDICT_NEW] = "new",
        [VERDICT_VANISHED] = "vanished", [VERDICT_UNTESTED] = "untested", [VERDICT_NOISE] = "noise",
        [VERDICT_UNTIMED] = "untimed"};
    return names[verdict];
}

static struct figure join(const char *first, const char *second)
{
    struct figure figure;
    g_snprintf(figure.text, sizeof figure.text, "%s%s", first, second);
    return figure;
}

/* `size` is the text of the rise without its sign. */
static struct figure with_sign(double rise, struct figure size)
{
    return join(rise > 0 ? "+" : rise < 0 ? "-" : "", size.text);
}

/* The rise of the mean run's figure, where both sides have a whole one. */
static struct figure metric_change(const struct comparison *comparison, const struct change *change,
                                   const char *name)
{
    double means[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        struct metric_sum sum = metrics_find(change->metrics[side], name);
        if (metric_falls_short(sum))
            return join("n/a", "");
        means[side] = metric_value(sum) / comparison->sides[side].run_count;
    }
    double rise = round(means[SIDE_AFTER] - means[SIDE_BEFORE]);
    return isnan(rise) ? join("", "") : metrics_amount(rise > 0 ? "+" : "", name, rise);
}

static void fill_line(struct page *page, const void *item, struct grid_line *line)
{
    const struct change *change = item;
    const struct observation *before = &change->means[SIDE_BEFORE];
    const struct observation *after = &change->means[SIDE_AFTER];
    double before_ns = change->judged_ns[SIDE_BEFORE], after_ns = change->judged_ns[SIDE_AFTER];
    double rise = comparison_rise(before_ns, after_ns), self_ns = after->self_ns - before->self_ns;
    double more_calls = round(fmax(after->calls, 0) - fmax(before->calls, 0));
    unsigned flags = change->sampled ? FLAG_SAMPLED : 0;
    struct figure *cells = line->cells;
    line->function = change->function;
    cells[COLUMN_VERDICT] =
        join(change->fails ? "FAILS" : changes_verdict_name(change->verdict), "");
    cells[COLUMN_CHANGE] = with_sign(rise, text_share(fabs(rise), 1));
    bool has_noise = !isnan(change->p_value) && before_ns > 0;
    cells[COLUMN_NOISE] = text_share(has_noise ? change->noise_ns : NAN, before_ns);
    cells[COLUMN_BEFORE] = page_time(page, isnan(before_ns) ? 0 : flags, before_ns);
    cells[COLUMN_AFTER] = page_time(page, isnan(after_ns) ? 0 : flags, after_ns);
    cells[COLUMN_STEADY] = join(change->steady ? "s" : "", "");
    /* What disturbed the totals is in the self time too. */
    if (!change->steady)
        cells[COLUMN_SELF] = with_sign(self_ns, text_duration("", fabs(self_ns)));
    cells[COLUMN_CALLS] = text_count(round(fmax(after->calls, 0)));
    if (more_calls)
        cells[COLUMN_MORE_CALLS] = with_sign(more_calls, text_count(fabs(more_calls)));
    const struct comparison *comparison = page->view->comparison;
    for (guint index = 0; index < MIN(comparison->metrics->len, GRID_MOST_METRICS); index++)
        cells[COLUMNS + index] =
            metric_change(comparison, change, comparison->metrics->pdata[index]);
    line->styles[COLUMN_NOISE] = STYLE_FAINT;
    line->styles[COLUMN_VERDICT] = change->fails                        ? STYLE_HOT
                                   : change->verdict == VERDICT_SLOWER  ? STYLE_WARM
                                   : change->verdict < VERDICT_UNTESTED ? STYLE_STRONG
                                                                        : STYLE_FAINT;
}

struct grid changes_grid(const struct comparison *comparison, struct grid_column *titled)
{
    memcpy(titled, columns, sizeof columns);
    unsigned count = COLUMNS + grid_add_metrics(&titled[COLUMNS], comparison->metrics, "+");
    titled[count].title = NULL;
    return (struct grid){titled, LOCATION_DROP_ORDER, NULL, fill_line};
}

GPtrArray *changes_shown(const struct view *view)
{
    const GPtrArray *all = view->comparison->changes;
    GPtrArray *shown = g_ptr_array_new();
    for (guint index = 0; index < all->len && (!view->query.top || index < view->query.top);
         index++)
        g_ptr_array_add(shown, all->pdata[index]);
    return shown;
}

struct figure changes_extent(const struct comparison *comparison, enum side side)
{
    unsigned count = comparison->sides[side].run_count;
    return join(text_count(count).text, text_duration(count == 1 ? " run of " : " runs of ",
                                                      comparison->sides[side].elapsed_ns)
                                            .text);
}

char *changes_conclusion(const struct comparison *comparison)
{
    unsigned counts[VERDICT_UNTIMED + 1] = {0};
    for (guint index = 0; index < comparison->changes->len; index++)
        counts[((struct change *)comparison->changes->pdata[index])->verdict]++;
    GString *text = g_string_new(NULL);
    if (comparison->failed_count)
        g_string_printf(text, "Failed: %u function%s slower by more than %g%%. ",
                        comparison->failed_count, comparison->failed_count == 1 ? " is" : "s are",
                        comparison->limit * 100);
    else if (!isnan(comparison->limit))
        g_string_printf(text, "Passed: no function is shown to be slower by more than %g%%. ",
                        comparison->limit * 100);
    if (comparison_sees_noise(comparison))
        g_string_append_printf(text, "%u slower, %u faster, %u within noise, ",
                               counts[VERDICT_SLOWER], counts[VERDICT_FASTER],
                               counts[VERDICT_NOISE]);
    else
        g_string_append(text, "One run a side cannot tell a change in time from noise; give each "
                              "side a folder of five runs. ");
    g_string_append_printf(text, "%u new, %u vanished.", counts[VERDICT_NEW],
                           counts[VERDICT_VANISHED]);
    return g_string_free(text, false);
}

GPtrArray *changes_footnotes(const struct comparison *comparison, const GPtrArray *shown)
{
    bool sampled = false, steady = false;
    for (guint index = 0; index < shown->len; index++) {
        const struct change *change = shown->pdata[index];
        sampled |= change->sampled;
        steady |= change->steady;
    }
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    if (shown->len < comparison->changes->len)
        g_ptr_array_add(notes, g_strdup_printf("Only the first %u of %u functions are listed.",
                                               shown->len, comparison->changes->len));
    if (sampled)
        g_ptr_array_add(notes, g_strdup("~ sampled: its error figure counts as noise"));
    if (steady)
        g_ptr_array_add(notes, g_strdup("s steady: the totals were too noisy, so these times "
                                        "leave out the extremes"));
    if (comparison->metrics->len)
        g_ptr_array_add(
            notes,
            g_strdup(
                "A metric's change is that of the mean run, and is not tested against noise."));
    if (comparison_sees_noise(comparison))
        g_ptr_array_add(notes,
                        g_strdup_printf("Times are totals with callees, of the mean run. The test "
                                        "is Student's t, plain and trimmed, with a %g%% risk of "
                                        "any false verdict among %u function%s (Bonferroni).",
                                        VERDICT_SIGNIFICANCE * 100, comparison->tested_count,
                                        comparison->tested_count == 1 ? "" : "s"));
    for (guint index = 0; index < comparison->notes->len; index++)
        g_ptr_array_add(notes, g_strdup(comparison->notes->pdata[index]));
    return notes;
}

static void add_note(struct comparison *comparison, enum side side, const char *text)
{
    char *note = g_strdup_printf("%s: %s", changes_side_names[side], text);
    if (g_ptr_array_find_with_equal_func(comparison->notes, note, g_str_equal, NULL))
        g_free(note);
    else
        g_ptr_array_add(comparison->notes, note);
}

void changes_add_notes(struct comparison *comparison, enum side side, const struct model *run)
{
    g_autoptr(GPtrArray) notes = notes_of_run(&(struct view){.model = run});
    for (guint index = 0; index < notes->len; index++)
        add_note(comparison, side, notes->pdata[index]);
    if (run->process_count > 1 && run->jobs->len != 1)
        add_note(comparison, side,
                 "the profiles in one folder were added up as one run. If they are repeats, give "
                 "each a folder of its own.");
}
