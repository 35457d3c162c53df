/* A line for each function and for each value of its `by=`, with the fields that JSON gives them.
 */
#include "cli/formats/common/format.h"
#include "cli/formats/common/metrics.h"
#include "cli/model/groups.h"
#include "cli/model/values.h"

static void write_text(FILE *out, const char *bytes)
{
    g_autofree char *printable = text_printable(bytes);
    g_autofree char *text = text_replaced(printable, "\"", "\"\"");
    /* A spreadsheet would take these for the start of a formula. */
    const char *guard = *text && strchr("=+-@", *text) ? "'" : "";
    fprintf(out, strpbrk(text, "\",;") ? "\"%s%s\"" : "%s%s", guard, text);
}

static void write_fields(FILE *out, json_t *fields, bool titles)
{
    const char *key, *separator = "";
    json_t *value;
    json_object_foreach(fields, key, value)
    {
        fputs(separator, out);
        separator = ",";
        if (titles)
            fputs(key, out);
        else if (json_is_string(value))
            write_text(out, json_string_value(value));
        else if (!json_is_null(value))
            json_dumpf(value, out, JSON_ENCODE_ANY);
    }
}

/* The last columns of a process's line. The caller frees them. */
static char *format_spread(const struct cohort *cohort, const struct function *function,
                           bool titles)
{
    static const char *const parts[] = {"min", "mean", "max", "imbalance", "min_rank", "max_rank"};
    g_autoptr(json_t) figures = fields_of_spread(cohort, function);
    g_autoptr(json_t) fields = json_object();
    for (unsigned figure = 0; figure < SPREAD_FIGURES; figure++) {
        for (unsigned part = 0; part < G_N_ELEMENTS(parts); part++) {
            const char *key = fields_spread_keys[figure];
            json_t *value = json_object_get(json_object_get(figures, key), parts[part]);
            g_autofree char *title = g_strconcat(key, "_", parts[part], NULL);
            json_object_set(fields, title, value ? value : json_null());
        }
    }
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    write_fields(out, fields, titles);
    fclose(out);
    return text;
}

/* A value's line names its function, and leaves empty the figures that only a function has. */
static void replace_figures(json_t *fields, const struct row *value)
{
    static const char *const names[] = {"name", "symbol", "file", "line", "mode", NULL};
    const char *key;
    json_t *figure;
    json_object_foreach(fields, key, figure)
    {
        if (!g_strv_contains(names, key))
            json_object_set(fields, key, json_null());
    }
    g_autoptr(json_t) figures = fields_of_value(value);
    json_object_update(fields, figures);
    json_object_set_new(fields, "kind", json_string("value"));
}

/* `value` is NULL for the function's own line. `spreads` keeps the text for each spread, which
 * every member of its cohort repeats. Without it, the line has the titles. */
static void write_line(FILE *out, const struct view *view, const struct aggregate *aggregate,
                       const struct row *owner, const struct row *value, GHashTable *spreads)
{
    const struct row *row = value ? value : owner;
    bool titles = !spreads;
    enum grouping grouping = view->model->grouping;
    g_autoptr(json_t) fields =
        grouping == GROUP_NONE ? json_object() : fields_of_group(aggregate, grouping);
    g_autoptr(json_t) figures = fields_of_row(owner);
    if (view->model->functions->have_values)
        json_object_set(figures, "value", json_null());
    if (value)
        replace_figures(figures, value);
    json_object_update(fields, figures);
    for (guint index = 0; index < view->model->metrics->len; index++) {
        struct metric_sum sum = metrics_find(row->sums.metrics, view->model->metrics->pdata[index]);
        g_autofree char *title = g_strconcat("metric_", sum.name, NULL);
        json_object_set_new(fields, title, metrics_number(metric_value(sum)));
    }
    write_fields(out, fields, titles);
    if (grouping == GROUP_BY_PROCESS) {
        const struct cohort *cohort = groups_cohort(view->model, aggregate);
        void *spread = (void *)cohort_spread(cohort, row->function);
        if (spreads && !g_hash_table_contains(spreads, spread))
            g_hash_table_insert(spreads, spread, format_spread(cohort, row->function, false));
        g_autofree char *heads = titles ? format_spread(cohort, row->function, true) : NULL;
        fprintf(out, ",%s", titles ? heads : (char *)g_hash_table_lookup(spreads, spread));
    }
    putc('\n', out);
}

static void write_function(FILE *out, const struct view *view, const struct aggregate *aggregate,
                           const struct row *row, GHashTable *spreads)
{
    write_line(out, view, aggregate, row, NULL, spreads);
    g_autoptr(GPtrArray) values = values_rows(row, &view->query);
    for (guint index = 0; index < values->len; index++)
        write_line(out, view, aggregate, row, values->pdata[index], spreads);
}

static bool csv_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    struct row blank = {.function = &(struct function){.name = ""}};
    write_line(out, view, view->model->whole, &blank, NULL, NULL);
    g_autoptr(GHashTable) spreads = g_hash_table_new_full(NULL, NULL, NULL, free);
    for (unsigned index = 0; index < view_aggregate_count(view); index++) {
        const struct aggregate *aggregate = view_aggregate(view, index);
        g_autoptr(GPtrArray) rows = query_rows(&view->query, aggregate);
        for (guint row = 0; row < rows->len; row++)
            write_function(out, view, aggregate, rows->pdata[row], spreads);
    }
    return true;
}

const struct format csv_format = {
    .name = "csv",
    .extension = ".csv",
    .write = csv_write,
    .shows_rows_alone = true,
};
