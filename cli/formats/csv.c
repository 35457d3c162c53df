/* A line for each function, with the fields that JSON gives it. */
#include "cli/formats/fields.h"
#include "cli/formats/format.h"
#include "cli/formats/metrics.h"
#include "cli/formats/text.h"

static void write_text(FILE *out, const char *bytes)
{
    g_autofree char *printable = text_printable(bytes);
    g_autoptr(GString) text = g_string_new(printable);
    /* A spreadsheet would take these for the start of a formula. */
    if (*printable && strchr("=+-@", *printable))
        g_string_prepend_c(text, '\'');
    g_string_replace(text, "\"", "\"\"", 0);
    fprintf(out, strpbrk(text->str, "\",;") ? "\"%s\"" : "%s", text->str);
}

static void write_line(FILE *out, const struct view *view, const struct scope *scope,
                       const struct row *row, bool titles)
{
    enum grouping grouping = view->model->grouping;
    g_autoptr(json_t) fields =
        grouping == GROUP_NONE ? json_object() : fields_of_group(scope, grouping);
    json_object_update_new(fields, fields_of_row(row));
    for (guint index = 0; index < view->model->metrics->len; index++) {
        struct metric_sum sum = metrics_find(row->sums.metrics, view->model->metrics->pdata[index]);
        g_autofree char *title = g_strconcat("metric_", sum.name, NULL);
        json_object_set_new(fields, title, metrics_number(metric_value(sum)));
    }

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
    putc('\n', out);
}

bool csv_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    struct row blank = {.function = &(struct function){.name = ""}};
    write_line(out, view, view->model->whole, &blank, true);
    for (unsigned index = 0; index < view_scope_count(view); index++) {
        const struct scope *scope = view_scope(view, index);
        g_autoptr(GPtrArray) rows = view_rows(view, scope);
        for (guint row = 0; row < rows->len; row++)
            write_line(out, view, scope, rows->pdata[row], false);
    }
    return true;
}
