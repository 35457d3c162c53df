#include "cli/formats/terminal/page.h"

#include "cli/formats/common/heading.h"
#include "cli/formats/common/notes.h"
#include "selection/names/name.h"

#define HOT_SHARE 0.2
#define WARM_SHARE 0.05
#define INFLATED_SHARE 0.1
#define LEAST_INFLATION_NS 1e6 /* in a shorter run, the cost is that of starting */

const struct footnote page_footnotes[] = {
    {FLAG_SAMPLED, '~', "sampled: the calls are exact, but not all of them were clocked"},
    {FLAG_BRIEF, 'b',
     "brief: calls that were only counted, being tiny or in an optimised loop; `time` clocks them"},
    {FLAG_OPTIMISED, 'o',
     "optimised: GCC hoisted, merged or dropped calls; those that remain are counted"},
    {FLAG_TOO_SHORT, '!',
     "too short to clock: the time is largely the clock's own; use `count`, or on Linux `auto`"},
    {FLAG_COUNTED, 'c', "counted: some calls had only a `count` probe, and add no time"},
    {FLAG_SWITCHED_OFF, 's',
     "switched off as too hot: its time is in its caller's self time, and `>` calls are a lower "
     "bound"},
    {FLAG_APPROXIMATE, '?', "approximate: a call ended unseen, and was timed until that showed"},
    {FLAG_RECURSIVE, 'r',
     "recursive: every call is counted, but the time of nested calls only "
     "once"},
    {FLAG_MERGED, 'm', "merged: called past the size limit, where only the direct caller is known"},
    {0},
};

/* A `time` at run time comes too late for a standby probe that was built to count. */
const char *page_footnote_text(const struct footnote *footnote, const struct model *model)
{
    const GPtrArray *rows = model->whole->rows;
    for (guint index = 0; footnote->flag == FLAG_BRIEF && index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        if (row->brief_calls && row->function->standby)
            return "brief: only counted, being tiny or in an optimised loop; to clock, rebuild "
                   "with `NAME time standby`";
    }
    return footnote->text;
}

/* Straight into the stream's buffer: for a few bytes, a call of fputs() costs far more. */
static void put_padded(FILE *out, int before, const char *text, int after)
{
    for (; before > 0; before--)
        putc_unlocked(' ', out);
    for (; *text; text++)
        putc_unlocked(*text, out);
    for (; after > 0; after--)
        putc_unlocked(' ', out);
}

void page_put(const struct page *page, enum style style, int width, const char *text)
{
    static const char *const codes[] = {[STYLE_STRONG] = "\033[1m",
                                        [STYLE_FAINT] = "\033[2m",
                                        [STYLE_WARM] = "\033[33m",
                                        [STYLE_HOT] = "\033[31m"};
    int padding = width ? ABS(width) - (int)text_width(text) : 0;
    int before = width > 0 ? padding : 0, after = padding - before;
    if (page->view->colour && style != STYLE_PLAIN) {
        put_padded(page->out, before, codes[style], 0);
        put_padded(page->out, 0, text, 0);
        put_padded(page->out, 0, "\033[0m", after);
    } else {
        put_padded(page->out, before, text, after);
    }
}

void page_paragraph(const struct page *page, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(bytes);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);

    unsigned column = 0;
    for (char **word = words; *word; word++) {
        unsigned width = text_width(*word);
        if (word > words) {
            bool wraps = page->view->width && column + 1 + width > page->view->width;
            fputs(wraps ? "\n  " : " ", page->out);
            column = wraps ? 2 : column + 1;
        }
        page_put(page, style, 0, *word);
        column += width;
    }
    putc('\n', page->out);
}

static double whole_of(const struct page *page)
{
    return aggregate_whole_ns(page->aggregate, page->view->query.time);
}

struct figure page_share(const struct page *page, double ns)
{
    return text_share(ns, whole_of(page));
}

const char *page_total_title(enum time_kind time)
{
    return (const char *[]){"total", "total run", "total wait"}[time];
}

const char *page_self_title(enum time_kind time)
{
    return (const char *[]){"self", "self run", "self wait"}[time];
}

enum style page_heat(const struct page *page, double ns)
{
    double share = page->view->colour ? ns / whole_of(page) : 0;
    return share >= HOT_SHARE ? STYLE_HOT : share >= WARM_SHARE ? STYLE_WARM : STYLE_PLAIN;
}

struct figure page_time(struct page *page, unsigned flags, double ns)
{
    page->flags |= isnan(ns) ? 0 : flags & FLAG_SAMPLED;
    return text_duration(flags & FLAG_SAMPLED ? "~" : "", ns);
}

struct figure page_length(struct page *page, unsigned flags, double ns)
{
    double shortest_ns = 2 * page->view->model->costs.clocked_ns;
    return ns < shortest_ns ? text_duration("<", shortest_ns) : page_time(page, flags, ns);
}

struct figure page_calls(const struct sums *sums)
{
    if (!(sums->flags & FLAG_LACKS_CALLS))
        return text_count(sums->calls);
    struct figure calls = {">"};
    g_strlcat(calls.text, text_count(sums->calls).text, sizeof calls.text);
    return calls;
}

struct figure page_signs(struct page *page, unsigned flags)
{
    struct figure signs = {""};
    flags &= ~FLAG_SAMPLED;
    page->flags |= flags;
    char *next = signs.text;
    for (const struct footnote *footnote = page_footnotes; footnote->text; footnote++)
        if (flags & footnote->flag)
            *next++ = footnote->sign;
    return signs;
}

char *page_name(struct page *page, struct function *function, unsigned width)
{
    g_autofree char *name = text_printable(function_name(function));
    if (!width || text_width(name) <= width)
        return g_steal_pointer(&name);
    page->shortened = true;
    return name_fitted(name, width, text_width);
}

static bool has_standby(const struct functions *functions)
{
    for (guint index = 0; index < functions->all->len; index++)
        if (((const struct function *)functions->all->pdata[index])->standby)
            return true;
    return false;
}

void page_explain_nothing(const struct page *page)
{
    const struct view *view = page->view;
    bool has_none = !view->model->whole->rows->len && scope_is_whole(&view->model->scope);
    if (has_none && view->model->was_reset)
        page_paragraph(page, STYLE_WARM,
                       "No probe has been on since the reset. `selprof select` switches them on.");
    else if (has_none && has_standby(view->model->functions))
        page_paragraph(page, STYLE_WARM, "No standby probe has been switched on.");
    else if (has_none)
        page_paragraph(page, STYLE_WARM,
                       "No function has probes. `selprof check SELECTION BINARY` says why.");
    else if (view->query.only)
        page_paragraph(page, STYLE_WARM, "No function that matches --only was called here.");
    else
        page_paragraph(page, STYLE_WARM, "No selected function was called here.");
}

static void write_heading(const struct page *page)
{
    g_autofree char *heading = heading_of_run(page->view->model);
    page_paragraph(page, STYLE_STRONG, "%s", heading);
}

static void write_group_heading(const struct page *page)
{
    g_autofree char *heading = heading_of_group(page->view->model, page->aggregate);
    putc('\n', page->out);
    page_paragraph(page, STYLE_STRONG, "%s", heading);
}

static void write_footnotes(const struct page *page)
{
    putc('\n', page->out);
    for (const struct footnote *footnote = page_footnotes; footnote->text; footnote++)
        if (page->flags & footnote->flag)
            page_paragraph(page, STYLE_FAINT, "%c %s", footnote->sign,
                           page_footnote_text(footnote, page->view->model));
    const struct model *model = page->view->model;
    if (!aggregate_has_running(model->whole) && !model->firmware_count)
        page_paragraph(page, STYLE_FAINT,
                       "All times include waiting: this run did not record it apart.");
    if (page->shortened)
        page_paragraph(page, STYLE_FAINT,
                       "Long names are shortened; a pipe or -o gets them whole.");
}

bool page_is_inflated(const struct model *model)
{
    return model->whole->overhead_ns >
           fmax(INFLATED_SHARE * aggregate_work_ns(model->whole), LEAST_INFLATION_NS);
}

const char *page_advice_on_overhead(const struct model *model)
{
    if (!model->firmware_count && aggregate_upkeep_ns(model->whole) > model->whole->overhead_ns / 2)
        return " Most of that is for starting, forking and sampling, not for calls.";
    const GPtrArray *rows = model->whole->rows;
    double parts_ns = 0;
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        parts_ns += row->function->part ? row->overhead_ns : 0;
    }
    if (parts_ns > model->whole->overhead_ns / 2)
        return " Most of that is in the rows within functions, and inflates the short, hot ones.";
    return " That inflates short, hot functions: select only what `selprof suggest` prints.";
}

void page_write_overhead(FILE *out, const struct view *view)
{
    const struct aggregate *whole = view->model->whole;
    bool inflated = page_is_inflated(view->model);
    page_paragraph(&(struct page){.out = out, .view = view}, inflated ? STYLE_WARM : STYLE_FAINT,
                   "Overhead: the probes took about %s, %s of the %s.%s",
                   text_duration("", whole->overhead_ns).text,
                   text_share(whole->overhead_ns, aggregate_work_ns(whole)).text,
                   aggregate_has_running(whole) ? "processor time" : "run",
                   inflated ? page_advice_on_overhead(view->model) : "");
}

void page_write_ending(FILE *out, const struct view *view)
{
    const struct page *page = &(struct page){.out = out, .view = view};
    const struct model *model = view->model;
    g_autofree char *sources = heading_list(model->sources);
    if (model->process_count == 1)
        page_paragraph(page, STYLE_FAINT, "Read 1 profile from %s", sources);
    else
        page_paragraph(page, STYLE_FAINT, "Merged %s profiles, adding their times, from %s",
                       text_count(model->process_count).text, sources);
    page_write_notes(out, view);
}

/* A ready selection names many functions that a program does not have. */
enum { MAX_UNMATCHED_LINES = 5 };

void page_write_notes(FILE *out, const struct view *view)
{
    const struct page page = {.out = out, .view = view};
    const struct model *model = view->model;
    g_autoptr(GPtrArray) notes = notes_of_run(view);
    for (guint index = 0; index < notes->len; index++)
        page_paragraph(&page, STYLE_WARM, "%s", (char *)notes->pdata[index]);
    if (model->unmatched_rules->len)
        page_paragraph(&page, STYLE_WARM,
                       "Rules that matched no function (`selprof check SELECTION BINARY` gives "
                       "the nearest names):");
    guint count = model->unmatched_rules->len;
    guint shown = count > MAX_UNMATCHED_LINES ? MAX_UNMATCHED_LINES - 1 : count;
    for (guint index = 0; index < shown; index++) {
        const struct unmatched_rule *rule =
            &g_array_index(model->unmatched_rules, struct unmatched_rule, index);
        page_paragraph(&page, STYLE_PLAIN, "  %s:%u: %s", rule->path, rule->line, rule->text);
    }
    if (shown < count)
        page_paragraph(&page, STYLE_PLAIN, "  and %u more, which `check` lists", count - shown);
}

static int calls_width(const struct aggregate *aggregate)
{
    size_t width = strlen("calls");
    for (guint index = 0; index < aggregate->rows->len; index++) {
        struct figure calls = page_calls(&((struct row *)aggregate->rows->pdata[index])->sums);
        width = MAX(width, strlen(calls.text));
    }
    return width;
}

void page_write(FILE *out, const struct view *view, page_part *summary, page_part *body)
{
    struct page page = {.out = out, .view = view};
    write_heading(&page);
    if (page_is_inflated(view->model))
        page_write_overhead(out, view);
    if (summary)
        summary(&page);
    for (unsigned index = 0; index < view_aggregate_count(view); index++) {
        page.aggregate = view_aggregate(view, index);
        page.calls_width = calls_width(page.aggregate);
        if (view->model->grouping != GROUP_NONE)
            write_group_heading(&page);
        body(&page);
    }
    write_footnotes(&page);
    if (!page_is_inflated(view->model))
        page_write_overhead(out, view);
    page_write_ending(out, view);
}
