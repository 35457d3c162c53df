/* Valgrind's callgrind format, for KCachegrind and callgrind_annotate. A function's parts are its
 * lines, and the rest of its costs stand on its first. */
#include <inttypes.h>

#include "cli/base/text.h"
#include "cli/formats/common/format.h"
#include "cli/formats/common/heading.h"
#include "cli/formats/common/labels.h"
#include "cli/formats/common/metrics.h"

/* The format holds a count only on a call, so every call needs some caller. */
#define NO_CALLER "(no selected caller)"

/* Parallel to the aggregate's rows. */
struct entry {
    unsigned number, file_number; /* 0 if the view leaves it out, or it has another host */
    const struct row *host;       /* the row itself, or the listed function that it is a part of */
    GSList *callees;              /* struct edge */
    struct sums unexplained;      /* its calls from no listed function */
};

struct writer {
    FILE *out;
    struct entry *entries;
    GHashTable *file_numbers;
    const GPtrArray *metrics;
    enum time_kind time;
};

/* Ends a line of costs. */
static void write_metrics(const struct writer *writer, const GArray *metrics, bool with_callees)
{
    for (guint index = 0; index < writer->metrics->len; index++) {
        struct metric_sum sum = metrics_find(metrics, writer->metrics->pdata[index]);
        text_put_number(writer->out, ' ', metrics_cost(with_callees ? sum.total : sum.self));
    }
    putc('\n', writer->out);
}

/* An event's name has only letters and digits; its long name is the metric's. */
static void write_events(FILE *out, const GPtrArray *metrics)
{
    g_autoptr(GString) events = g_string_new("events: ns");
    for (guint index = 0; index < metrics->len; index++) {
        const char *name = metrics->pdata[index];
        g_autoptr(GString) event = g_string_new(NULL);
        for (const char *each = name; *each; each++)
            if (g_ascii_isalpha(*each))
                g_string_append_c(event, *each);
        if (!g_str_equal(event->str, name) || g_str_equal(name, "ns"))
            g_string_append_printf(event, "M%u", index + 1);
        fprintf(out, "event: %s : %s\n", event->str, name);
        g_string_append_printf(events, " %s", event->str);
    }
    fprintf(out, "%s\n", events->str);
}

static void write_self(const struct writer *writer, const struct row *row)
{
    fprintf(writer->out, "%u", row->function->line);
    text_put_number(writer->out, ' ', text_whole_ns(sums_self(&row->sums, writer->time)));
    write_metrics(writer, row->sums.metrics, false);
}

/* A name is given once, with a number that stands for it from then on. */
static void declare(struct writer *writer, const struct row *row, const char *name)
{
    struct entry *entry = &writer->entries[row->index];
    char *file = row->function->file;
    entry->number = row->index + 1;
    entry->unexplained = row->sums;
    entry->unexplained.metrics = NULL;
    metrics_add(&entry->unexplained.metrics, row->sums.metrics);
    entry->file_number = GPOINTER_TO_UINT(g_hash_table_lookup(writer->file_numbers, file));
    if (!entry->file_number) {
        entry->file_number = g_hash_table_size(writer->file_numbers) + 1;
        g_hash_table_insert(writer->file_numbers, file, GUINT_TO_POINTER(entry->file_number));
        g_autofree char *printable = text_printable(*file ? file : "???");
        fprintf(writer->out, "fl=(%u) %s\n", entry->file_number, printable);
    } else {
        fprintf(writer->out, "fl=(%u)\n", entry->file_number);
    }
    fprintf(writer->out, "fn=(%u) %s\n", entry->number, name);
    write_self(writer, row);
}

static void declare_all(struct writer *writer, const GPtrArray *rows, const GPtrArray *names)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint index = 0; index < rows->len; index++) {
        struct row *row = rows->pdata[index];
        if (row_has_run(row) && !row->function->part)
            g_hash_table_insert(listed, &row->function->id, row);
    }
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        if (!row_has_run(row))
            continue;
        const struct row *owner =
            row->function->part ? g_hash_table_lookup(listed, &row->function->owner) : NULL;
        writer->entries[row->index].host = owner ? owner : row;
        if (!owner)
            declare(writer, row, names->pdata[row->index]);
    }
}

/* Readers take the cost that follows a count of 0 for the caller's own. */
static void write_call(const struct writer *writer, unsigned line, const struct row *callee,
                       const struct sums *sums)
{
    const struct entry *entry = &writer->entries[callee->index];
    if (!sums->calls)
        return;
    fprintf(writer->out, "cfi=(%u)\ncfn=(%u)\ncalls=%" PRIu64 " %u\n%u %" PRIu64,
            entry->file_number, entry->number, sums->calls, callee->function->line, line,
            text_whole_ns(sums_total(sums, writer->time)));
    write_metrics(writer, sums->metrics, true);
}

static void link_edge(struct entry *entries, struct edge *edge)
{
    struct entry *callee = &entries[edge->callee->index];
    struct entry *caller = edge->caller ? &entries[edge->caller->index] : NULL;
    if (!caller || !caller->host || !callee->number)
        return;
    caller->callees = g_slist_prepend(caller->callees, edge);
    callee->unexplained.calls -= edge->sums.calls;
    callee->unexplained.total_ns -= text_whole_ns(edge->sums.total_ns);
    callee->unexplained.running_ns -= text_whole_ns(edge->sums.running_ns);
    metrics_subtract(callee->unexplained.metrics, edge->sums.metrics);
}

static void write_callees(const struct writer *writer, const struct row *row)
{
    const struct entry *entry = &writer->entries[row->index];
    g_autoptr(GSList) callees = entry->callees;
    bool is_line = entry->host && entry->host != row;
    if (callees || is_line) {
        const struct entry *host = &writer->entries[entry->host->index];
        fprintf(writer->out, "\nfl=(%u)\nfn=(%u)\n", host->file_number, host->number);
    }
    if (is_line)
        write_self(writer, row);
    for (const GSList *each = callees; each; each = each->next) {
        const struct edge *edge = each->data;
        write_call(writer, row->function->line, edge->callee, &edge->sums);
    }
}

static uint64_t sum_of_selves(const GPtrArray *rows, const char *metric)
{
    uint64_t all = 0;
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        all += metrics_cost(metrics_find(row->sums.metrics, metric).self);
    }
    return all;
}

static bool callgrind_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    const struct aggregate *aggregate = view->model->whole;
    g_autoptr(GPtrArray) rows = query_rows(&view->query, aggregate);
    uint64_t all_ns = 0;
    for (guint index = 0; index < rows->len; index++)
        all_ns +=
            text_whole_ns(sums_self(&((struct row *)rows->pdata[index])->sums, view->query.time));
    g_autofree char *heading = heading_of_run(view->model);
    const char *time = time_kind_names[view->query.time];
    fprintf(out,
            "# callgrind format\nversion: 1\ncreator: selprof " SELPROF_VERSION "\ncmd: %s\n"
            "positions: line\nevent: ns : %c%s time in nanoseconds\n",
            heading, g_ascii_toupper(*time), time + 1);
    g_autoptr(GPtrArray) metrics = metrics_measured(view->model);
    write_events(out, metrics);
    fprintf(out, "summary: %" PRIu64, all_ns);
    for (guint index = 0; index < metrics->len; index++)
        text_put_number(out, ' ', sum_of_selves(rows, metrics->pdata[index]));
    fputs("\n\n", out);

    g_autoptr(GPtrArray) names = labels_of_rows(view->model, aggregate);
    g_autofree struct entry *entries = g_new0(struct entry, aggregate->rows->len);
    g_autoptr(GHashTable) file_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    struct writer writer = {out, entries, file_numbers, metrics, view->query.time};
    declare_all(&writer, rows, names);
    for (guint index = aggregate->edges->len; index--;)
        link_edge(entries, aggregate->edges->pdata[index]);
    for (guint index = 0; index < rows->len; index++)
        write_callees(&writer, rows->pdata[index]);

    fputs("\nfl=???\nfn=" NO_CALLER "\n0 0\n", out);
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        write_call(&writer, 0, row, &entries[row->index].unexplained);
        metrics_free(entries[row->index].unexplained.metrics);
    }
    return true;
}

const struct format callgrind_format = {
    .name = "callgrind",
    .extension = ".callgrind",
    .write = callgrind_write,
    .refuses_groups = true,
};
