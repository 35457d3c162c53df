#include "cli/model/values.h"

#include <inttypes.h>

#include "abi/catalog.h"
#include "cli/model/durations.h"

/* A stand-in's symbol is one of these and the value, so that the string "other" has its own row. */
enum { OF_PROGRAM = '=', OF_REPORT = '!' };

static bool is_null(const struct function *function, const struct profile_value *value)
{
    return value->label == SELPROF_LABEL_NULL ||
           (value->label != SELPROF_LABEL_OTHER && *function->by_type == SELPROF_TYPE_POINTER &&
            !value->record.number);
}

/* The first that has this number; or NULL. */
static char *find_enumerator(const char *list, uint64_t number)
{
    for (char *name; *list; list = name + strspn(name, " ")) {
        bool is_wanted = g_ascii_strtoull(list, &name, 16) == number && *name == '=';
        if (is_wanted)
            return g_strndup(name + 1, strcspn(name + 1, " "));
        name += strcspn(name, " ");
    }
    return NULL;
}

char *values_spell(const struct function *function, const struct profile_value *value)
{
    uint64_t number = value->record.number;
    if (is_null(function, value))
        return g_strdup("null");
    if (value->label == SELPROF_LABEL_OTHER)
        return g_strdup("other");
    if (value->text) {
        g_autofree char *text = g_strndup(value->text, MIN(number, SELPROF_MAX_TEXT));
        return g_strconcat(text, number > SELPROF_MAX_TEXT ? "…" : "", NULL);
    }
    char *name = find_enumerator(function->enumerators, number);
    if (name)
        return name;
    switch (*function->by_type) {
    case SELPROF_TYPE_BOOL:
        return g_strdup(number ? "true" : "false");
    case SELPROF_TYPE_POINTER:
        return g_strdup_printf("0x%" PRIx64, number);
    case SELPROF_TYPE_SIGNED:
        return g_strdup_printf("%" PRId64, (int64_t)number);
    default:
        return g_strdup_printf("%" PRIu64, number);
    }
}

static void value_free(void *pointer)
{
    struct row *row = pointer;
    g_clear_pointer(&row->durations, histogram_free);
    metrics_free(row->sums.metrics);
    function_free(row->function);
    g_free(row);
}

static struct row *find_or_add(struct row *owner, char origin, const char *text)
{
    if (!owner->values)
        owner->values = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, value_free);
    g_autofree char *key = g_strdup_printf("%c%s", origin, text);
    struct row *row = g_hash_table_lookup(owner->values, key);
    if (row)
        return row;
    struct function *function = g_new(struct function, 1);
    *function = (struct function){.symbol = g_steal_pointer(&key),
                                  .name = g_strdup(*text ? text : "\"\""),
                                  .file = g_strdup(""),
                                  .short_file = "",
                                  .mode = SELECTION_TIME};
    row = g_new(struct row, 1);
    *row = (struct row){.function = function, .min_ns = NAN, .max_ns = NAN, .max_running_ns = NAN};
    g_hash_table_insert(owner->values, function->symbol, row);
    return row;
}

void values_add(struct row *owner, const struct profile_value *value, double ns_per_tick)
{
    const struct selprof_value *record = &value->record;
    g_autofree char *text = values_spell(owner->function, value);
    bool is_own = value->label != SELPROF_LABEL_OTHER && !is_null(owner->function, value);
    struct row *row = find_or_add(owner, is_own ? OF_PROGRAM : OF_REPORT, text);
    struct sums sums = {.calls = record->calls,
                        .total_ns = record->total * ns_per_tick,
                        .self_ns = record->self * ns_per_tick,
                        .flags = FLAG_TIMED};
    metrics_set_sums(&sums.metrics, owner->function, record->sums, record->calls);
    sums_add(&row->sums, &sums);
    metrics_free(sums.metrics);
    row->terms.clocked_calls += record->ended - MIN(record->ended, record->incomplete);
    row->terms.clocked_ns += ((double)record->total + record->excess) * ns_per_tick;
    if (record->shortest <= record->longest)
        durations_add(row, &value->durations, ns_per_tick);
}

void values_add_unknown(struct row *owner, uint64_t calls)
{
    if (calls)
        find_or_add(owner, OF_REPORT, "unknown")->sums.calls += calls;
}

struct row *values_find(const struct row *owner, const struct row *value)
{
    return owner->values ? g_hash_table_lookup(owner->values, value->function->symbol) : NULL;
}

static void finish_value(struct row *row)
{
    sums_finish(&row->sums, false);
    if (!row->terms.clocked_calls && !row->sums.total_ns)
        row->sums.total_ns = row->sums.self_ns = NAN;
    row->error_ns = row->self_error_ns = NAN;
    double min_ns = row->min_ns, max_ns = row->max_ns;
    durations_finish(row);
    /* The total lacks open and nested calls, so the mean comes from the durations. */
    row->min_ns = min_ns;
    row->max_ns = max_ns;
    row->mean_ns =
        row->terms.clocked_calls
            ? fmin(fmax(row->terms.clocked_ns / row->terms.clocked_calls, min_ns), max_ns)
            : NAN;
}

void values_finish(struct row *owner)
{
    /* They serve all paths to their function, as its histogram does. */
    if (owner->shares_durations)
        g_clear_pointer(&owner->values, g_hash_table_unref);
    g_autoptr(GList) all = owner->values ? g_hash_table_get_values(owner->values) : NULL;
    for (const GList *each = all; each; each = each->next)
        finish_value(each->data);
}

static int compare_rows(const void *left, const void *right, void *query)
{
    return query_compare_rows(query, *(struct row *const *)left, *(struct row *const *)right);
}

GPtrArray *values_rows(const struct row *owner, const struct query *query)
{
    GPtrArray *rows = g_ptr_array_new();
    g_autoptr(GList) all = owner->values ? g_hash_table_get_values(owner->values) : NULL;
    for (const GList *each = all; each; each = each->next)
        if (row_has_run(each->data))
            g_ptr_array_add(rows, each->data);
    g_ptr_array_sort_with_data(rows, compare_rows, &(struct query){.sort = query->sort});
    return rows;
}

const char *values_text(const struct row *value)
{
    return value->function->symbol + 1;
}
