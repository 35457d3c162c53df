#include "cli/formats/common/balance.h"

#include <math.h>

#include "cli/formats/common/grid.h"
#include "cli/model/groups.h"

#define PLACE_GIVES_WAY 1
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

const char *const balance_keys[SPREAD_FIGURES] = {"calls", "total_ns", "self_ns"};

struct item {
    const struct team *team;
    struct function *function;
};

static enum spread_figure figure_of(const struct view *view)
{
    return view->sort == SORT_SELF    ? SPREAD_SELF
           : view->sort == SORT_CALLS ? SPREAD_CALLS
                                      : SPREAD_TOTAL;
}

static bool has_ranks(const struct page *page, const struct team *team)
{
    return team != page->view->model->loners;
}

/* "3@node7" */
static struct figure name_member(const struct page *page, const struct team *team,
                                 struct whereabouts member)
{
    struct figure name;
    int host_length = g_hostname_is_ip_address(member.host) ? -1 : (int)strcspn(member.host, ".");
    g_snprintf(name.text, sizeof name.text, team->spans_hosts ? "%u@%.*s" : "%u",
               has_ranks(page, team) ? member.rank : member.pid, host_length, member.host);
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

static struct figure amount(struct page *page, bool is_time, unsigned marks, double value)
{
    return is_time ? page_time(page, value ? marks : 0, value) : mean_count(value);
}

static void fill_line(struct page *page, const void *pointer, struct grid_line *line)
{
    const struct item *item = pointer;
    const struct spread *spread = team_spread(item->team, item->function);
    const struct range *calls = &spread->ranges[SPREAD_CALLS];
    enum spread_figure figure = figure_of(page->view);
    const struct range *range = spread->ranges[SPREAD_TOTAL].sum ? &spread->ranges[figure] : calls;
    unsigned marks = figure == SPREAD_SELF ? marks_of_self(spread->marks) : spread->marks;
    struct figure *cells = line->cells;
    line->function = item->function;

    bool is_time = range != calls;
    cells[COLUMN_MIN] = amount(page, is_time, marks, range->min);
    cells[COLUMN_MEAN] = amount(page, is_time, marks, range_mean(item->team, range));
    cells[COLUMN_MAX] = amount(page, is_time, marks, range->max);
    if (range->min < range->max) {
        cells[COLUMN_MIN_AT] = name_member(page, item->team, range->min_at);
        cells[COLUMN_MAX_AT] = name_member(page, item->team, range->max_at);
    }
    double imbalance = range_imbalance(item->team, range);
    cells[COLUMN_IMBALANCE] = text_share(imbalance, 1);
    if (figure != SPREAD_CALLS)
        g_snprintf(cells[COLUMN_CALLS].text, sizeof(struct figure),
                   calls->min < calls->max ? "%s..%s" : "%s", mean_count(calls->min).text,
                   mean_count(calls->max).text);
    cells[COLUMN_SIGNS] = page_signs(page, spread->marks);
    line->styles[COLUMN_MIN_AT] = line->styles[COLUMN_MAX_AT] = STYLE_FAINT;
    line->styles[COLUMN_IMBALANCE] = imbalance >= NOTABLE_IMBALANCE ? STYLE_WARM : STYLE_PLAIN;
}

static void write_title(const struct page *page, const struct team *team)
{
    static const char *const figures[] = {"calls", "total time", "self time"};
    const struct view *view = page->view;
    g_autofree char *job = has_ranks(page, team) && view->model->jobs->len > 1
                               ? g_strdup_printf(" of job %u", team->first.job->number)
                               : g_strdup("");
    putc('\n', page->out);
    page_paragraph(page, STYLE_STRONG, "%s across %s %s%s", figures[figure_of(view)],
                   text_count(team->member_count).text,
                   has_ranks(page, team) ? "ranks" : "processes", job);
}

static void write_table(struct page *page, const struct team *team, const GPtrArray *rows)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (guint index = 0; index < rows->len; index++) {
        struct item item = {team, ((struct row *)rows->pdata[index])->function};
        if (team_spread(team, item.function))
            g_ptr_array_add(items, g_memdup2(&item, sizeof item));
    }
    const char *member = has_ranks(page, team) ? "rank" : "process";
    const struct grid_column columns[COLUMNS + 1] = {
        [COLUMN_MIN] = {.title = "min"},
        [COLUMN_MIN_AT] = {member, .gives_way = GRID_LAST_RESORT},
        [COLUMN_MEAN] = {.title = "mean"},
        [COLUMN_MAX] = {.title = "max"},
        [COLUMN_MAX_AT] = {.title = member},
        [COLUMN_IMBALANCE] = {.title = "imbalance"},
        [COLUMN_CALLS] = {"calls", .gives_way = 2},
        [COLUMN_SIGNS] = {.title = ""},
    };
    write_title(page, team);
    if (!items->len) {
        page_explain_nothing(page);
        return;
    }
    grid_write(page, &(struct grid){columns, PLACE_GIVES_WAY, NULL, fill_line}, items);
    page_paragraph(page, STYLE_FAINT,
                   "Imbalance is how far max lies above mean. A figure with no unit is calls.");
}

void balance_write_tables(struct page *page)
{
    const struct model *model = page->view->model;
    g_autoptr(GPtrArray) rows = view_rows(page->view, model->whole);
    for (guint index = 0; index < model->jobs->len; index++) {
        const struct job *job = model->jobs->pdata[index];
        bool is_unlisted = job->team.member_count && job->rank_count > GROUPS_MOST_RANKS;
        if (job->team.member_count > 1 || is_unlisted)
            write_table(page, &job->team, rows);
        if (is_unlisted)
            page_paragraph(page, STYLE_FAINT,
                           "For each rank's own figures, add --format csv; for one rank's, name "
                           "its files and leave out --by: FOLDER/*.rank%u.*",
                           job->team.first.rank);
    }
    if (model->loners->member_count > 1)
        write_table(page, model->loners, rows);
}

static json_t *fields_of_range(const struct team *team, const struct range *range, bool is_time)
{
    double mean = range_mean(team, range);
    return json_pack("{so so so so so so so so so so}", "min", fields_time(range->min), "mean",
                     is_time ? fields_time(mean) : json_real(mean), "max", fields_time(range->max),
                     "imbalance", json_real(range_imbalance(team, range)), "min_rank",
                     fields_rank(range->min_at), "max_rank", fields_rank(range->max_at), "min_host",
                     fields_text(range->min_at.host), "max_host", fields_text(range->max_at.host),
                     "min_pid", json_integer(range->min_at.pid), "max_pid",
                     json_integer(range->max_at.pid));
}

json_t *balance_fields(const struct team *team, const struct function *function)
{
    const struct spread *spread = team_spread(team, function);
    json_t *fields = json_object();
    for (unsigned figure = 0; figure < SPREAD_FIGURES; figure++) {
        bool is_time = figure != SPREAD_CALLS;
        bool is_measured = spread && !(is_time && function->mode == SELECTION_COUNT);
        json_object_set_new(fields, balance_keys[figure],
                            is_measured ? fields_of_range(team, &spread->ranges[figure], is_time)
                                        : json_null());
    }
    return fields;
}
