#include "cli/formats/terminal/balance.h"

#include <math.h>

#include "cli/formats/terminal/grid.h"
#include "cli/model/groups.h"
#include "cli/model/job.h"

#define LOCATION_DROP_ORDER 1
#define NOTABLE_IMBALANCE 0.1

enum column {
    COLUMN_MIN,
    COLUMN_MIN_AT,
    COLUMN_MEAN,
    COLUMN_MAX,
    COLUMN_MAX_AT,
    COLUMN_IMBALANCE,
    COLUMN_CALLS,
    COLUMN_SIGNS,
    COLUMNS
};

struct item {
    const struct cohort *cohort;
    struct function *function;
};

static enum spread_figure figure_of(const struct view *view)
{
    return view->query.sort == SORT_SELF    ? SPREAD_SELF
           : view->query.sort == SORT_CALLS ? SPREAD_CALLS
                                            : SPREAD_TOTAL;
}

static bool has_ranks(const struct page *page, const struct cohort *cohort)
{
    return cohort != page->view->model->standalone;
}

/* "3@node7" */
static struct figure name_member(const struct page *page, const struct cohort *cohort,
                                 struct process_identity member)
{
    struct figure name;
    int host_length = g_hostname_is_ip_address(member.host) ? -1 : (int)strcspn(member.host, ".");
    g_snprintf(name.text, sizeof name.text, cohort->spans_hosts ? "%u@%.*s" : "%u",
               has_ranks(page, cohort) ? member.rank : member.pid, host_length, member.host);
    for (char *next = name.text; *next; next++)
        *next = g_ascii_isgraph(*next) ? *next : '?';
    return name;
}

static struct figure mean_count(double count)
{
    uint64_t tenths = fmin(count * 10 + 0.5, 0x1p63);
    struct figure figure = text_count(tenths / 10);
    if (tenths % 10)
        g_strlcat(figure.text, (char[]){'.', '0' + tenths % 10, '\0'}, sizeof figure.text);
    return figure;
}

static struct figure amount(struct page *page, bool is_time, unsigned flags, double value)
{
    return is_time ? page_time(page, value ? flags : 0, value) : mean_count(value);
}

static void fill_line(struct page *page, const void *pointer, struct grid_line *line)
{
    const struct item *item = pointer;
    const struct spread *spread = cohort_spread(item->cohort, item->function);
    const struct range *calls = &spread->ranges[SPREAD_CALLS];
    enum spread_figure figure = figure_of(page->view);
    const struct range *range = spread->ranges[SPREAD_TOTAL].sum ? &spread->ranges[figure] : calls;
    unsigned flags = figure == SPREAD_SELF ? flags_of_self(spread->flags) : spread->flags;
    struct figure *cells = line->cells;
    line->function = item->function;

    bool is_time = range != calls;
    cells[COLUMN_MIN] = amount(page, is_time, flags, range->min);
    cells[COLUMN_MEAN] = amount(page, is_time, flags, range_mean(item->cohort, range));
    cells[COLUMN_MAX] = amount(page, is_time, flags, range->max);
    if (range->min < range->max) {
        cells[COLUMN_MIN_AT] = name_member(page, item->cohort, range->min_at);
        cells[COLUMN_MAX_AT] = name_member(page, item->cohort, range->max_at);
    }
    double imbalance = range_imbalance(item->cohort, range);
    cells[COLUMN_IMBALANCE] = text_share(imbalance, 1);
    if (figure != SPREAD_CALLS)
        g_snprintf(cells[COLUMN_CALLS].text, sizeof(struct figure),
                   calls->min < calls->max ? "%s..%s" : "%s", mean_count(calls->min).text,
                   mean_count(calls->max).text);
    cells[COLUMN_SIGNS] = page_signs(page, spread->flags);
    line->styles[COLUMN_MIN_AT] = line->styles[COLUMN_MAX_AT] = STYLE_FAINT;
    line->styles[COLUMN_IMBALANCE] = imbalance >= NOTABLE_IMBALANCE ? STYLE_WARM : STYLE_PLAIN;
}

static void write_title(const struct page *page, const struct cohort *cohort)
{
    static const char *const figures[] = {"calls", "total time", "self time"};
    const struct view *view = page->view;
    g_autofree char *job = has_ranks(page, cohort) && view->model->jobs->len > 1
                               ? g_strdup_printf(" of job %u", cohort->first.job->number)
                               : g_strdup("");
    bool omits_some = !view->model->jobs->len && cohort->member_count < view->model->process_count;
    putc('\n', page->out);
    page_paragraph(page, STYLE_STRONG, "%s across %s %s%s%s", figures[figure_of(view)],
                   text_count(cohort->member_count).text,
                   has_ranks(page, cohort) ? "ranks" : "processes", job,
                   omits_some ? " that have figures of their own" : "");
}

static void write_table(struct page *page, const struct cohort *cohort, const GPtrArray *rows)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (guint index = 0; index < rows->len; index++) {
        struct item item = {cohort, ((struct row *)rows->pdata[index])->function};
        if (cohort_spread(cohort, item.function))
            g_ptr_array_add(items, g_memdup(&item, sizeof item));
    }
    const char *member = has_ranks(page, cohort) ? "rank" : "process";
    const struct grid_column columns[COLUMNS + 1] = {
        [COLUMN_MIN] = {.title = "min"},
        [COLUMN_MIN_AT] = {member, .drop_order = GRID_LAST_RESORT},
        [COLUMN_MEAN] = {.title = "mean"},
        [COLUMN_MAX] = {.title = "max"},
        [COLUMN_MAX_AT] = {.title = member},
        [COLUMN_IMBALANCE] = {.title = "imbalance"},
        [COLUMN_CALLS] = {"calls", .drop_order = 2},
        [COLUMN_SIGNS] = {.title = ""},
    };
    write_title(page, cohort);
    if (!items->len) {
        page_explain_nothing(page);
        return;
    }
    grid_write(page, &(struct grid){columns, LOCATION_DROP_ORDER, NULL, fill_line}, items);
    page_paragraph(page, STYLE_FAINT,
                   "Imbalance is how far max lies above mean. A figure with no unit is calls.");
}

void balance_write_tables(struct page *page)
{
    const struct model *model = page->view->model;
    g_autoptr(GPtrArray) rows = query_rows(&page->view->query, model->whole);
    for (guint index = 0; index < model->jobs->len; index++) {
        const struct job *job = model->jobs->pdata[index];
        bool is_unlisted = job->cohort.member_count && job->rank_count > GROUPS_MOST_RANKS;
        if (job->cohort.member_count > 1 || is_unlisted)
            write_table(page, &job->cohort, rows);
        if (is_unlisted)
            page_paragraph(page, STYLE_FAINT,
                           "For each rank's own figures, add --format csv; for one rank's, name "
                           "its files and leave out --by: FOLDER/*.rank%u.*",
                           job->cohort.first.rank);
    }
    if (model->standalone->member_count > 1)
        write_table(page, model->standalone, rows);
}
