#include "cli/formats/html/writer.h"

#include "cli/formats/common/metrics.h"

void writer_open(struct writer *writer, FILE *out, const struct view *view)
{
    *writer = (struct writer){
        .out = out,
        .view = &writer->views[view->query.time],
        .kinds = aggregate_has_running(view->model->whole) ? TIME_KINDS : 1,
        .functions = g_ptr_array_new(),
        .numbers = g_hash_table_new(NULL, NULL),
    };
    for (unsigned kind = 0; kind < TIME_KINDS; kind++) {
        writer->views[kind] = (struct view){.model = view->model, .query = view->query};
        writer->views[kind].query.time = kind;
    }
}

void writer_close(struct writer *writer)
{
    g_ptr_array_unref(writer->functions);
    g_hash_table_unref(writer->numbers);
}

unsigned writer_number(struct writer *writer, struct function *function)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(writer->numbers, function));
    if (number)
        return number;
    g_ptr_array_add(writer->functions, function);
    g_hash_table_insert(writer->numbers, function, GUINT_TO_POINTER(writer->functions->len));
    return writer->functions->len;
}

struct page writer_page(const struct writer *writer, const struct aggregate *aggregate,
                        enum time_kind kind)
{
    return (struct page){.view = &writer->views[kind], .aggregate = aggregate};
}

void writer_put_json(const struct writer *writer, const char *lead, json_t *value)
{
    g_autofree char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    json_decref(value);
    g_autofree char *text = text_replaced(dumped, "<", "\\u003c");
    fputs(lead, writer->out);
    fputs(text, writer->out);
}

void writer_put_figure(const struct writer *writer, char separator, struct figure figure)
{
    putc_unlocked(separator, writer->out);
    for (const char *next = figure.text; *next; next++)
        putc_unlocked(*next, writer->out);
}

void writer_put_metrics(const struct writer *writer, const struct sums *sums)
{
    const GPtrArray *names = writer->view->model->metrics;
    for (guint index = 0; index < names->len; index++)
        writer_put_figure(writer, '|',
                          metrics_figure(metrics_find(sums->metrics, names->pdata[index])));
}

void writer_put_outline(const struct writer *writer, const struct aggregate *aggregate,
                        const struct sums *sums, unsigned kinds)
{
    static const enum cell cells[] = {CELL_TOTAL, CELL_TOTAL_SHARE, CELL_SELF};
    enum { COUNT = G_N_ELEMENTS(cells) };
    struct page page = writer_page(writer, aggregate, TIME_WALL);
    putc_unlocked(',', writer->out);
    writer_put_figure(writer, '"', cell_of_sums(&page, sums, CELL_CALLS));
    writer_put_figure(writer, '|', cell_of_sums(&page, sums, CELL_SIGNS));
    writer_put_metrics(writer, sums);

    struct figure figures[TIME_KINDS][COUNT];
    for (unsigned kind = 0; kind < writer->kinds; kind++) {
        page.view = &writer->views[kind];
        bool is_needed = kind == TIME_WALL;
        for (unsigned index = 0; (kind == TIME_WALL || kinds & 1 << kind) && index < COUNT;
             index++) {
            figures[kind][index] = cell_of_sums(&page, sums, cells[index]);
            is_needed = is_needed ||
                        !g_str_equal(figures[kind][index].text, figures[TIME_WALL][index].text);
        }
        for (unsigned index = 0; is_needed && index < COUNT; index++)
            writer_put_figure(writer, index ? '|' : ';', figures[kind][index]);
        if (!is_needed)
            putc_unlocked(';', writer->out);
    }
    putc_unlocked('"', writer->out);
}
