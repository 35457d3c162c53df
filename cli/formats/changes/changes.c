#include "cli/formats/changes/changes.h"

#include <math.h>

#include "cli/diff/trial.h"
#include "cli/diff/verdict.h"
#include "cli/formats/common/metrics.h"
#include "cli/formats/common/notes.h"

#define LOCATION_DROP_ORDER 1
#define MOST_UNCHANGED_ROWS 10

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

static const char *verdict_text(const struct change *change, double more_calls)
{
    if (change->fails)
        return "FAILS";
    if (change->verdict >= VERDICT_UNTESTED && change->calls_changed)
        return more_calls > 0 ? "more calls" : "fewer calls";
    return changes_verdict_name(change->verdict);
}

static void fill_line(struct page *page, const void *item, struct grid_line *line)
{
    const struct change *change = item;
    const struct observation *before = &change->means[SIDE_BEFORE];
    const struct observation *after = &change->means[SIDE_AFTER];
    double before_ns = change->judged_ns[SIDE_BEFORE], after_ns = change->judged_ns[SIDE_AFTER];
    double rise = comparison_rise(before_ns, after_ns);
    double more_calls = round(fmax(after->calls, 0) - fmax(before->calls, 0));
    unsigned flags = change->sampled ? FLAG_SAMPLED : 0;
    struct figure *cells = line->cells;
    line->function = change->function;
    cells[COLUMN_VERDICT] = join(verdict_text(change, more_calls), "");
    cells[COLUMN_CHANGE] = with_sign(rise, text_share(fabs(rise), 1));
    bool has_noise = !isnan(change->p_value) && before_ns > 0;
    cells[COLUMN_NOISE] = text_share(has_noise ? change->noise_ns : NAN, before_ns);
    cells[COLUMN_BEFORE] = page_time(page, isnan(before_ns) ? 0 : flags, before_ns);
    cells[COLUMN_AFTER] = page_time(page, isnan(after_ns) ? 0 : flags, after_ns);
    cells[COLUMN_STEADY] = join(change->steady ? "s" : "", "");
    if (change->verdict != VERDICT_UNTIMED)
        cells[COLUMN_SELF] =
            with_sign(change->own_rise_ns, text_duration("", fabs(change->own_rise_ns)));
    cells[COLUMN_CALLS] = text_count(round(fmax(after->calls, 0)));
    if (more_calls)
        cells[COLUMN_MORE_CALLS] = join(change->calls_vary ? "~" : "",
                                        with_sign(more_calls, text_count(fabs(more_calls))).text);
    const struct comparison *comparison = page->view->comparison;
    for (guint index = 0; index < MIN(comparison->metrics->len, GRID_MOST_METRICS); index++)
        cells[COLUMNS + index] =
            metric_change(comparison, change, comparison->metrics->pdata[index]);
    line->styles[COLUMN_NOISE] = STYLE_FAINT;
    line->styles[COLUMN_VERDICT] = change->fails                       ? STYLE_HOT
                                   : change->verdict == VERDICT_SLOWER ? STYLE_WARM
                                   : verdict_is_change(change)         ? STYLE_STRONG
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

GPtrArray *changes_worth_reading(const struct view *view)
{
    GPtrArray *shown = changes_shown(view);
    if (view->query.top || view->query.only || !comparison_sees_noise(view->comparison))
        return shown;
    guint changed = 0;
    while (changed < shown->len && verdict_is_change(shown->pdata[changed]))
        changed++;
    g_ptr_array_set_size(shown, MIN(shown->len, changed + MOST_UNCHANGED_ROWS));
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
    unsigned recounted = 0;
    for (guint index = 0; index < comparison->changes->len; index++) {
        const struct change *change = comparison->changes->pdata[index];
        counts[change->verdict]++;
        recounted += change->calls_changed && change->verdict != VERDICT_NEW &&
                     change->verdict != VERDICT_VANISHED;
    }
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
    if (!comparison->failed_count && comparison->unseen_rise > 2 * comparison->limit)
        g_string_append_printf(text, " In a large function, noise could hide %s; make more runs.",
                               text_share(comparison->unseen_rise, 1).text);
    if (recounted)
        g_string_append_printf(text, " The number of calls changed for %u function%s.", recounted,
                               recounted == 1 ? "" : "s");
    return g_string_free(text, false);
}

GPtrArray *changes_footnotes(const struct comparison *comparison, const GPtrArray *shown)
{
    bool sampled = false, steady = false, calls_vary = false;
    for (guint index = 0; index < shown->len; index++) {
        const struct change *change = shown->pdata[index];
        sampled |= change->sampled;
        steady |= change->steady;
        calls_vary |= change->calls_vary;
    }
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    if (shown->len < comparison->changes->len)
        g_ptr_array_add(
            notes,
            g_strdup_printf("Only the first %u of %u functions are listed; --top lists more.",
                            shown->len, comparison->changes->len));
    if (sampled)
        g_ptr_array_add(notes, g_strdup("~ sampled: its error figure counts as noise"));
    if (calls_vary)
        g_ptr_array_add(notes, g_strdup("~ in +calls: the count varies from run to run"));
    if (steady)
        g_ptr_array_add(notes, g_strdup("s steady: the totals were too noisy, so these times "
                                        "leave out what disturbed the runs"));
    if (comparison->metrics->len)
        g_ptr_array_add(
            notes,
            g_strdup(
                "A metric's change is that of the mean run, and is not tested against noise."));
    if (comparison_sees_noise(comparison))
        g_ptr_array_add(notes,
                        g_strdup_printf("Times are %s times with callees, of the typical run. The "
                                        "risk of any false verdict is %g%%%s.",
                                        time_kind_names[comparison->time], TRIAL_SIGNIFICANCE * 100,
                                        comparison->in_turns
                                            ? ", and the runs were made in turns"
                                            : ", if the machine was as fast for both sides: the "
                                              "runs were not made in turns"));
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
    g_autoptr(GPtrArray) notes =
        notes_of_run(&(struct view){.model = run, .comparison = comparison});
    for (guint index = 0; index < notes->len; index++)
        add_note(comparison, side, notes->pdata[index]);
    if (run->process_count > 1 && run->jobs->len != 1)
        add_note(comparison, side,
                 "the profiles in one folder were added up as one run. If they are repeats, give "
                 "each a folder of its own.");
}
