#include "cli/formats/terminal/outline.h"

#include "cli/formats/common/metrics.h"
#include "cli/formats/terminal/cells.h"

#define TIME_WIDTH 8
#define SHARE_WIDTH 6
#define METRIC_WIDTH 15
#define GAP 2
#define LEAST_LABEL_WIDTH 16

struct label {
    char *name, *location;
    unsigned name_width, location_width;
};

static void label_free(void *pointer)
{
    struct label *label = pointer;
    g_free(label->name);
    g_free(label->location);
    g_free(label);
}

static int time_width(const struct page *page)
{
    return MAX(TIME_WIDTH, strlen(page_total_title(page->view->query.time)));
}

static void write_figures(const struct page *page, const char *const texts[4],
                          const enum style styles[4])
{
    const int widths[] = {time_width(page), SHARE_WIDTH, time_width(page), page->calls_width};
    for (unsigned index = 0; index < G_N_ELEMENTS(widths); index++) {
        page_put(page, styles[index], widths[index], texts[index]);
        for (int column = 0; column < GAP; column++)
            putc_unlocked(' ', page->out);
    }
}

static int metric_width(const struct page *page, guint index)
{
    return MAX(METRIC_WIDTH, text_width(page->view->model->metrics->pdata[index]));
}

/* Without `sums`, the titles. */
static void write_metrics(const struct page *page, const struct sums *sums)
{
    const GPtrArray *names = page->view->model->metrics;
    for (guint index = 0; index < names->len; index++) {
        const char *name = names->pdata[index];
        page_put(page, sums ? STYLE_PLAIN : STYLE_STRONG, metric_width(page, index),
                 sums ? metrics_figure(metrics_find(sums->metrics, name)).text : name);
        page_put(page, STYLE_PLAIN, GAP, "");
    }
}

struct outline outline_begin(struct page *page)
{
    enum time_kind time = page->view->query.time;
    write_figures(page,
                  (const char *[]){page_total_title(time), "%", page_self_title(time), "calls"},
                  (enum style[]){STYLE_STRONG, STYLE_STRONG, STYLE_STRONG, STYLE_STRONG});
    write_metrics(page, NULL);
    page_paragraph(page, STYLE_STRONG, "function");
    return (struct outline){page, g_hash_table_new_full(NULL, NULL, NULL, label_free)};
}

void outline_end(struct outline *outline)
{
    g_hash_table_unref(outline->labels);
}

unsigned outline_label_width(const struct outline *outline)
{
    int width = outline->page->view->width;
    int figures =
        2 * time_width(outline->page) + SHARE_WIDTH + outline->page->calls_width + 4 * GAP;
    for (guint index = 0; index < outline->page->view->model->metrics->len; index++)
        figures += metric_width(outline->page, index) + GAP;
    return width ? MAX(width - figures, LEAST_LABEL_WIDTH) : 0;
}

static const struct label *label_of(struct outline *outline, struct function *function)
{
    struct label *label = g_hash_table_lookup(outline->labels, function);
    if (!label) {
        label = g_new(struct label, 1);
        label->name = page_name(outline->page, function, 0);
        label->location = label_of_location(function);
        label->name_width = text_width(label->name);
        label->location_width = text_width(label->location);
        g_hash_table_insert(outline->labels, function, label);
    }
    return label;
}

/* Where the line is too narrow, the location is dropped before the name is shortened. */
static void write_label(struct outline *outline, unsigned taken, enum style style,
                        struct function *function, const char *signs)
{
    struct page *page = outline->page;
    const struct label *label = label_of(outline, function);
    taken += *signs ? strlen(signs) + strlen(" []") : 0;
    int limit = outline_label_width(outline);
    unsigned available = limit ? MAX(limit - (int)taken, LEAST_LABEL_WIDTH / 2) : G_MAXINT;
    g_autofree char *shorter =
        label->name_width > available ? page_name(page, function, available) : NULL;
    page_put(page, style, 0, shorter ? shorter : label->name);
    if (*signs)
        fprintf(page->out, " [%s]", signs);
    if (label->location_width &&
        (shorter ? text_width(shorter) : label->name_width) + GAP + label->location_width <=
            available)
        page_put(page, STYLE_FAINT, GAP + label->location_width, label->location);
}

void outline_line(struct outline *outline, const struct sums *sums, const char *lead,
                  enum style style, struct function *function)
{
    struct page *page = outline->page;
    double total_ns = sums_total(sums, page->view->query.time);
    double self_ns = sums_self(sums, page->view->query.time);
    write_figures(page,
                  (const char *[]){cell_of_sums(page, sums, CELL_TOTAL).text,
                                   cell_of_sums(page, sums, CELL_TOTAL_SHARE).text,
                                   cell_of_sums(page, sums, CELL_SELF).text,
                                   cell_of_sums(page, sums, CELL_CALLS).text},
                  (enum style[]){STYLE_PLAIN, page_heat(page, total_ns), page_heat(page, self_ns),
                                 STYLE_PLAIN});
    write_metrics(page, sums);
    page_put(page, STYLE_FAINT, 0, lead);
    if (function)
        write_label(outline, strlen(lead), style, function, page_signs(page, sums->flags).text);
    putc_unlocked('\n', page->out);
}
