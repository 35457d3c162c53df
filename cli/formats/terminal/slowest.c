/* Each function's longest calls: when and where they ran, and what they called. */
#include "cli/model/slowest.h"

#include "cli/formats/common/format.h"
#include "cli/formats/terminal/page.h"

#define TIME_WIDTH 10
#define INDENT 2
#define LEAST_NAME_WIDTH 24

static void write_times(struct page *page, enum style style, const char *duration,
                        const char *waited, const char *start)
{
    page_put(page, style, TIME_WIDTH, duration);
    page_put(page, style, TIME_WIDTH, waited);
    page_put(page, style, TIME_WIDTH, start);
    page_put(page, STYLE_PLAIN, INDENT, "");
}

static void write_name(struct page *page, enum style style, struct function *function)
{
    unsigned width = page->view->width;
    g_autofree char *name = page_name(page, function, width ? MAX(width / 2, LEAST_NAME_WIDTH) : 0);
    page_put(page, style, 0, name);
}

static void write_path(struct page *page, const struct slow_call *call)
{
    write_times(page, STYLE_PLAIN, "", "", "");
    page_put(page, STYLE_FAINT, 0, call->has_more_callers ? "from ... > " : "from ");
    for (guint index = call->callers->len; index--;) {
        write_name(page, STYLE_FAINT, call->callers->pdata[index]);
        page_put(page, STYLE_FAINT, 0, index ? " > " : "");
    }
    putc('\n', page->out);
}

static void write_callees(struct page *page, const struct slow_call *call)
{
    for (guint index = 0; index < call->callees->len; index++) {
        const struct slow_callee *callee = &g_array_index(call->callees, struct slow_callee, index);
        write_times(page, STYLE_PLAIN, text_duration("", callee->duration_ns).text, "",
                    text_duration("+", callee->start_ns).text);
        page_put(page, STYLE_PLAIN, (callee->depth + 1) * INDENT, "");
        write_name(page, STYLE_PLAIN, callee->function);
        putc('\n', page->out);
    }
    if (call->other_callees) {
        write_times(page, STYLE_PLAIN, "", "", "");
        page_paragraph(page, STYLE_FAINT, "  and at least %s shorter calls",
                       text_count(call->other_callees).text);
    }
}

static bool have_same_path(const struct slow_call *one, const struct slow_call *other)
{
    return one->callers->len == other->callers->len &&
           !memcmp(one->callers->pdata, other->callers->pdata, one->callers->len * sizeof(void *));
}

static void write_function(struct page *page, const struct row *row)
{
    putc('\n', page->out);
    write_name(page, STYLE_STRONG, row->function);
    g_autofree char *location = label_of_location(row->function);
    page_paragraph(page, STYLE_FAINT, "  %s%s%s %s, median %s%s", location, *location ? ", " : "",
                   text_count(row->sums.calls).text, row->sums.calls == 1 ? "call" : "calls",
                   page_length(page, row->sums.flags, row->p50_ns).text,
                   row->sums.flags & FLAG_SAMPLED ? "; only the clocked ones are here" : "");
    for (guint index = 0; index < row->slowest->len; index++) {
        const struct slow_call *call = &g_array_index(row->slowest, struct slow_call, index);
        write_times(page, STYLE_PLAIN, text_duration("", call->duration_ns).text,
                    text_duration("", call->waiting_ns).text,
                    text_duration("", slowest_start(page->view->model, call)).text);
        g_autofree char *label = label_of_slow_call(page->view->model, row->function, call);
        page_put(page, STYLE_PLAIN, 0, label);
        putc('\n', page->out);
        if (call->callers->len && !(index && have_same_path(call, call - 1)))
            write_path(page, call);
        else if (!call->callers->len && index && call[-1].callers->len) {
            write_times(page, STYLE_PLAIN, "", "", "");
            page_paragraph(page, STYLE_FAINT, "from no selected caller");
        }
        if (call->callees)
            write_callees(page, call);
    }
}

static void write_aggregate(struct page *page)
{
    struct query query = page->view->query;
    query.sort = page->view->sort_is_chosen ? query.sort : SORT_MAX;
    query.top = 0;
    g_autoptr(GPtrArray) rows = query_rows(&query, page->aggregate);
    unsigned written = 0, top = page->view->query.top;
    for (guint index = 0; index < rows->len && (!top || written < top); index++) {
        const struct row *row = rows->pdata[index];
        if (!row->slowest || !row->slowest->len)
            continue;
        if (!written++) {
            write_times(page, STYLE_STRONG, "duration", "waited", "start");
            page_paragraph(page, STYLE_STRONG, "call");
        }
        write_function(page, row);
    }
    if (!written)
        page_paragraph(
            page, STYLE_WARM,
            "No slowest calls here. They are the finished, clocked calls of `auto`, `time` "
            "and `trace` functions; firmware and profiles of format 1 have none.");
}

static bool slowest_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    page_write(out, view, NULL, write_aggregate);
    return true;
}

const struct format slowest_format = {
    .name = "slowest",
    .write = slowest_write,
    .detail = DETAIL_SLOWEST,
    .holds_notes = true,
};
