#include "cli/formats/html/rows.h"

#include "cli/formats/common/metrics.h"
#include "cli/formats/terminal/listing.h"
#include "cli/formats/terminal/regions.h"
#include "cli/model/values.h"

#define BARS_PER_OCTAVE 4
#define BUCKETS_PER_BAR (SELPROF_ROW_BUCKETS / BARS_PER_OCTAVE)
#define BARS (SELPROF_ROWS * BARS_PER_OCTAVE)

static const char *const cell_keys[CELLS] = {
    [CELL_TOTAL] = "total",
    [CELL_TOTAL_SHARE] = "total %",
    [CELL_TOTAL_ERROR] = "total error",
    [CELL_SELF] = "self",
    [CELL_SELF_SHARE] = "self %",
    [CELL_SELF_ERROR] = "self error",
    [CELL_CALLS] = "calls",
    [CELL_UNWOUND] = "unwound",
    [CELL_OPEN] = "open",
    [CELL_MEAN] = "mean",
    [CELL_STDDEV] = "stddev",
    [CELL_P50] = "p50",
    [CELL_P90] = "p90",
    [CELL_P99] = "p99",
    [CELL_MAX] = "max",
    [CELL_MAX_RUNNING] = "max run",
    [CELL_SIGNS] = "signs",
};

static unsigned kinds_of_cell(const struct writer *writer, enum cell cell)
{
    return cell < CELL_CALLS ? writer->kinds : 1;
}

static unsigned kinds_of_key(const struct writer *writer, enum sort_key key)
{
    return key == SORT_TOTAL || key == SORT_SELF ? writer->kinds : 1;
}

/* A key stands once for each kind of time that it has a figure in. */
json_t *rows_describe(const struct writer *writer)
{
    json_t *texts = json_array(), *numbers = json_array(), *bars = json_array();
    for (enum cell cell = 0; cell < CELLS; cell++)
        for (unsigned kind = 0; kind < kinds_of_cell(writer, cell); kind++)
            json_array_append_new(texts, json_string(cell_keys[cell]));
    for (enum sort_key key = 0; key < SORT_NAME; key++)
        for (unsigned kind = 0; kind < kinds_of_key(writer, key); kind++)
            json_array_append_new(numbers, json_string(query_sort_names[key]));
    struct page page = writer_page(writer, NULL, TIME_WALL);
    for (unsigned bar = 0; bar <= BARS; bar++) {
        double ns = selprof_bucket_start(bar * BUCKETS_PER_BAR);
        json_array_append_new(bars, json_pack("[fs]", ns, page_length(&page, 0, ns).text));
    }
    json_t *ticks = json_array();
    for (uint64_t ns = 10; ns < selprof_bucket_start(BARS * BUCKETS_PER_BAR); ns *= 10)
        json_array_append_new(ticks, json_pack("[Is]", (json_int_t)ns, text_duration("", ns).text));
    return json_pack("{so so so so}", "texts", texts, "numbers", numbers, "bars", bars, "ticks",
                     ticks);
}

/* To sort by, so a small one keeps its fraction. */
static void write_number(FILE *out, char separator, double number)
{
    if (isnan(number)) {
        fprintf(out, "%cnull", separator);
        return;
    }
    if (number < 0) {
        putc(separator, out);
        separator = '-';
    }
    bool keeps_fraction = fabs(number) < 1e6 && number != floor(number);
    text_put_number(out, separator, text_whole_ns(fabs(number) * (keeps_fraction ? 100 : 1)));
    if (keeps_fraction)
        fputs("e-2", out);
}

static void write_figures(const struct writer *writer, const struct aggregate *aggregate,
                          const struct row *row)
{
    FILE *out = writer->out;
    char separator = '"';
    fputs(",\"texts\":", out);
    for (enum cell cell = 0; cell < CELLS; cell++) {
        for (unsigned kind = 0; kind < kinds_of_cell(writer, cell); kind++, separator = '|') {
            struct page page = writer_page(writer, aggregate, kind);
            writer_put_figure(writer, separator, cell_of_row(&page, row, cell));
        }
    }
    writer_put_metrics(writer, &row->sums);

    separator = '[';
    fputs("\",\"numbers\":", out);
    for (enum sort_key key = 0; key < SORT_NAME; key++)
        for (unsigned kind = 0; kind < kinds_of_key(writer, key); kind++, separator = ',')
            write_number(out, separator,
                         query_figure(&(struct query){.sort = key, .time = kind}, row));
    const GPtrArray *names = writer->view->model->metrics;
    for (guint index = 0; index < names->len; index++)
        write_number(out, ',', metric_value(metrics_find(row->sums.metrics, names->pdata[index])));
    putc(']', out);
}

static void write_histogram(FILE *out, const struct histogram *histogram)
{
    fputs(",\"histogram\":[", out);
    char separator = ' ';
    for (unsigned bar = 0; bar < BARS; bar++) {
        const struct histogram_bucket *row = histogram->rows[bar / BARS_PER_OCTAVE];
        double weight = 0;
        for (unsigned index = 0; row && index < BUCKETS_PER_BAR; index++)
            weight += row[bar % BARS_PER_OCTAVE * BUCKETS_PER_BAR + index].weight;
        if (!weight)
            continue;
        text_put_number(out, separator, bar);
        text_put_number(out, separator = ',', text_whole_ns(weight));
    }
    putc(']', out);
}

static void write_values(const struct writer *writer, const struct aggregate *aggregate,
                         const struct row *owner)
{
    g_autoptr(GPtrArray) rows = values_rows(owner, &(struct query){.sort = SORT_TOTAL});
    fputs(",\"values\":[", writer->out);
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        g_autofree char *name = text_printable(function_name(row->function));
        writer_put_json(writer, index ? ",{\"value\":" : "{\"value\":", json_string(name));
        write_figures(writer, aggregate, row);
        putc('}', writer->out);
    }
    putc(']', writer->out);
}

static void write_margins(const struct writer *writer, const struct aggregate *aggregate,
                          const struct row *function, const struct row *row)
{
    json_t *margins = json_array();
    for (unsigned kind = 0; kind < writer->kinds; kind++) {
        struct page page = writer_page(writer, aggregate, kind);
        struct listing_margin margin = listing_margin(&page, function, row);
        json_array_append_new(
            margins, json_pack("[sss]", margin.entries.text, margin.time.text, margin.share.text));
    }
    writer_put_json(writer, ",\"margins\":", margins);
}

/* A function's id -> its row, for those that have a listing. */
static GHashTable *find_listed(const struct aggregate *aggregate)
{
    GHashTable *listed = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint index = 0; index < aggregate->rows->len; index++) {
        struct row *row = aggregate->rows->pdata[index];
        if (row->function->last_line && !row->function->part)
            g_hash_table_insert(listed, &row->function->id, row);
    }
    return listed;
}

/* The rows that the query leaves out are written too: a source listing or a frame may need them. */
static void write_row(struct writer *writer, const struct aggregate *aggregate,
                      const struct row *row, GHashTable *listed)
{
    FILE *out = writer->out;
    const struct function *function = row->function;
    fputs("{\"id\"", out);
    text_put_number(out, ':', writer_number(writer, row->function));
    write_figures(writer, aggregate, row);
    if (!row_has_run(row))
        fputs(",\"idle\":true", out);
    if (row->durations)
        write_histogram(out, row->durations);
    if (row->values)
        write_values(writer, aggregate, row);
    const struct row *owner =
        g_hash_table_lookup(listed, function->part ? &function->owner : &function->id);
    if (owner)
        write_margins(writer, aggregate, owner, row);
    if (row->work_ns) {
        struct page page = writer_page(writer, aggregate, TIME_WALL);
        struct figure work = page_time(&page, row->sums.flags, row->work_ns);
        writer_put_json(writer, ",\"work\":",
                        json_pack("[Is]", (json_int_t)text_whole_ns(row->work_ns), work.text));
    }
    putc('}', out);
}

static void write_edges(struct writer *writer, const struct aggregate *aggregate)
{
    FILE *out = writer->out;
    fputs(",\n\"edges\":[", out);
    for (guint index = 0; index < aggregate->edges->len; index++) {
        const struct edge *edge = aggregate->edges->pdata[index];
        text_put_number(out, index ? ',' : ' ',
                        edge->caller ? writer_number(writer, edge->caller->function) : 0);
        text_put_number(out, ',', writer_number(writer, edge->callee->function));
        text_put_number(out, ',', edge->sums.calls);
        for (unsigned kind = 0; kind < writer->kinds; kind++)
            write_number(out, ',', sums_total(&edge->sums, kind));
        writer_put_outline(writer, aggregate, &edge->sums, ~0U);
    }
    putc(']', out);
}

static json_t *describe_regions(struct writer *writer, const struct aggregate *aggregate)
{
    struct page page = writer_page(writer, aggregate, TIME_WALL);
    g_autoptr(GPtrArray) rows = regions_find(&page);
    json_t *regions = json_array();
    for (guint index = 0; index < rows->len; index++) {
        struct grid_line line = {0};
        regions_grid.fill(&page, rows->pdata[index], &line);
        json_t *cells = json_object();
        for (unsigned column = 0; regions_grid.columns[column].title; column++)
            json_object_set_new(cells, regions_grid.columns[column].title,
                                json_string(line.cells[column].text));
        json_array_append_new(
            regions,
            json_pack("{si so}", "id", writer_number(writer, line.function), "cells", cells));
    }
    return regions;
}

void rows_write(struct writer *writer, const struct aggregate *aggregate)
{
    FILE *out = writer->out;
    const struct model *model = writer->view->model;
    g_autofree char *name = aggregate->name ? label_of_group(model, aggregate) : NULL;
    writer_put_json(writer, "{\"name\":", fields_text(name));
    json_t *wholes = json_array();
    for (unsigned kind = 0; kind < writer->kinds; kind++) {
        double ns = aggregate_whole_ns(aggregate, kind);
        json_array_append_new(
            wholes, json_pack("[Is]", (json_int_t)text_whole_ns(ns), text_duration("", ns).text));
    }
    writer_put_json(writer, ",\"wholes\":", wholes);
    writer_put_json(writer, ",\"regions\":", describe_regions(writer, aggregate));

    struct query unfiltered = {.sort = writer->view->query.sort, .time = writer->view->query.time};
    g_autoptr(GPtrArray) rows = query_rows(&unfiltered, aggregate);
    g_autoptr(GHashTable) listed = find_listed(aggregate);
    fputs(",\"rows\":[", out);
    for (guint index = 0; index < rows->len; index++) {
        fputs(index ? ",\n" : "\n", out);
        write_row(writer, aggregate, rows->pdata[index], listed);
    }
    putc(']', out);
    if (writer->view->query.top || writer->view->query.only) {
        g_autoptr(GPtrArray) chosen = query_rows(&writer->view->query, aggregate);
        json_t *numbers = json_array();
        for (guint index = 0; index < chosen->len; index++) {
            struct function *function = ((struct row *)chosen->pdata[index])->function;
            json_array_append_new(numbers, json_integer(writer_number(writer, function)));
        }
        writer_put_json(writer, ",\n\"chosen\":", numbers);
    }
    write_edges(writer, aggregate);
    putc('}', out);
}
