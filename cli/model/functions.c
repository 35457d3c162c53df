#include "cli/model/functions.h"

#include <string.h>

#include "abi/standby.h"
#include "cli/read/catalog.h"
#include "cli/read/profile.h"
#include "selection/names/name.h"

/* A symbol that stands for a longer name stays mangled. The plugin abbreviates such names. */
#define LONGEST_NAME (1 << 20)

struct function *function_copy(const struct function *function)
{
    struct function *copy = g_memdup(function, sizeof *function);
    copy->symbol = g_strdup(function->symbol);
    copy->name = g_strdup(function->name);
    copy->spare_name = g_strdup(function->spare_name);
    copy->scoped_name = g_strdup(function->scoped_name);
    copy->optional_scopes = g_strdupv(function->optional_scopes);
    copy->file = g_strdup(function->file);
    copy->short_file = copy->file + (function->short_file - function->file);
    copy->skip_reason = g_strdup(function->skip_reason);
    copy->own_probes = g_strdup(function->own_probes);
    copy->owner_name = g_strdup(function->owner_name);
    copy->part_callee = g_strdup(function->part_callee);
    return copy;
}

static void free_texts(struct function *function)
{
    g_free(function->symbol);
    g_free(function->name);
    g_free(function->spare_name);
    g_free(function->scoped_name);
    g_strfreev(function->optional_scopes);
    g_free(function->file);
    g_free(function->skip_reason);
    g_free(function->own_probes);
    g_free(function->owner_name);
    g_free(function->part_callee);
}

void function_free(struct function *function)
{
    free_texts(function);
    g_free(function);
}

static void recorded_selection_free(void *pointer)
{
    struct recorded_selection *selection = pointer;
    g_free(selection->path);
    g_free(selection->text);
    g_hash_table_unref(selection->rule_lines);
    g_free(selection);
}

struct functions *functions_new(void)
{
    struct functions *functions = g_new0(struct functions, 1);
    functions->all = g_ptr_array_new_with_free_func((GDestroyNotify)function_free);
    functions->selections = g_ptr_array_new_with_free_func(recorded_selection_free);
    functions->by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    functions->by_text = g_hash_table_new(g_str_hash, g_str_equal);
    return functions;
}

void functions_free(struct functions *functions)
{
    g_hash_table_unref(functions->by_id);
    g_hash_table_unref(functions->by_text);
    g_ptr_array_unref(functions->all);
    g_ptr_array_unref(functions->selections);
    g_free(functions);
}

static struct function *add_function(struct functions *functions, uint64_t id)
{
    struct function *function = g_new0(struct function, 1);
    function->id = id;
    g_ptr_array_add(functions->all, function);
    g_hash_table_insert(functions->by_id, &function->id, function);
    return function;
}

struct function *functions_find(struct functions *functions, uint64_t id)
{
    struct function *function = g_hash_table_lookup(functions->by_id, &id);
    if (!function) {
        function = add_function(functions, id);
        function->symbol = g_strdup_printf("unknown_%016" G_GINT64_MODIFIER "x", id);
        function->file = g_strdup("");
        function->unknown = true;
    }
    return function;
}

static enum selection_mode parse_mode(const char *name)
{
    if (g_str_equal(name, selection_mode_name(SELECTION_COUNT)))
        return SELECTION_COUNT;
    return g_str_equal(name, selection_mode_name(SELECTION_TIME)) ? SELECTION_TIME : SELECTION_AUTO;
}

/* Cuts the text at the separator, and returns what follows that; NULL if there is none. */
static char *cut_at(char *text, char separator)
{
    char *rest = strchr(text, separator);
    if (rest)
        *rest++ = '\0';
    return rest;
}

static bool is_standby(const struct catalog_entry *entry)
{
    static const char ends[] = {SELPROF_BEFORE_OPTIONAL_SCOPE, SELPROF_BEFORE_SCOPED_NAME, '\0'};
    const char *traits = entry->fields[SELPROF_FIELD_TRAITS];
    return entry->kind == SELPROF_ENTRY_PROBED &&
           memchr(traits, SELPROF_TRAIT_STANDBY, strcspn(traits, ends));
}

const char *function_kind_name(const struct function *function)
{
    return !function->part                           ? "function"
           : function->part == SELPROF_PART_LOOP     ? "loop"
           : function->part == SELPROF_PART_PARALLEL ? "parallel"
                                                     : "call";
}

char *function_part_label(const struct function *part)
{
    const char *word = part->part == SELPROF_PART_BARRIER ? "barrier" : function_kind_name(part);
    return part->part_number > 1
               ? g_strdup_printf("{%s@%u.%u}", word, part->line, part->part_number)
               : g_strdup_printf("{%s@%u}", word, part->line);
}

static void describe_part(struct function *part, const struct catalog_entry *entry)
{
    part->part = entry->part;
    part->part_number = entry->part_number;
    part->owner = entry->owner;
    part->part_callee = g_strdup(entry->part_callee);
    part->owner_name = (char *)function_name(part);
    g_autofree char *scope = name_qualified(part->owner_name);
    g_autofree char *label = function_part_label(part);
    part->name = g_strconcat(scope, "::", label, NULL);
}

static void describe(struct function *function, const struct catalog_entry *entry)
{
    static const char scope_separator[] = {SELPROF_BEFORE_OPTIONAL_SCOPE, '\0'};
    const char *const *fields = entry->fields;
    const char *name = *fields[SELPROF_FIELD_NAME] ? fields[SELPROF_FIELD_NAME] : NULL;
    g_autofree char *traits = g_strdup(fields[SELPROF_FIELD_TRAITS]);
    const char *scoped_name = cut_at(traits, SELPROF_BEFORE_SCOPED_NAME);
    const char *optional_scopes = cut_at(traits, SELPROF_BEFORE_OPTIONAL_SCOPE);
    bool is_spare = strchr(traits, SELPROF_TRAIT_SPARE_NAME);
    free_texts(function);
    *function = (struct function){
        .id = entry->id,
        .symbol = g_strdup(fields[SELPROF_FIELD_SYMBOL]),
        .name = is_spare ? NULL : g_strdup(name),
        .spare_name = is_spare ? g_strdup(name) : NULL,
        .scoped_name = g_strdup(scoped_name),
        .optional_scopes =
            optional_scopes ? g_strsplit(optional_scopes, scope_separator, -1) : NULL,
        .file = g_strdup(fields[SELPROF_FIELD_FILE]),
        .line = entry->line,
        .fortran = strchr(traits, SELPROF_TRAIT_FORTRAN),
        .in_system_header = strchr(traits, SELPROF_TRAIT_SYSTEM_HEADER),
        .implicit = strchr(traits, SELPROF_TRAIT_IMPLICIT),
        .callee = strchr(traits, SELPROF_TRAIT_CALLEE),
        .local = strchr(traits, SELPROF_TRAIT_LOCAL),
    };
    if (entry->kind == SELPROF_ENTRY_SKIPPED)
        function->skip_reason = g_strdup(fields[SELPROF_FIELD_DETAIL]);
    else if (entry->kind == SELPROF_ENTRY_OWN_PROBES)
        function->own_probes = g_strdup(fields[SELPROF_FIELD_DETAIL]);
    else
        function->mode = parse_mode(fields[SELPROF_FIELD_DETAIL]);
    if (entry->part)
        describe_part(function, entry);
}

/* Of a function's copies, the one that records the most describes it. */
static struct function *add_entry(struct functions *functions, const struct catalog_entry *entry)
{
    struct function *function = g_hash_table_lookup(functions->by_id, &entry->id);
    if (!function) {
        function = add_function(functions, entry->id);
        describe(function, entry);
    } else if (entry->kind == SELPROF_ENTRY_PROBED) {
        if (function->unknown || function->skip_reason || function->own_probes)
            describe(function, entry);
        else if (function->mode == SELECTION_COUNT && !is_standby(entry))
            function->mode = parse_mode(entry->fields[SELPROF_FIELD_DETAIL]);
    }
    function->optimised |= entry->optimised;
    functions->have_parts |= entry->part != 0;
    functions->have_teams |= entry->part == SELPROF_PART_TEAM;
    if (entry->last_line) {
        function->last_line = entry->last_line;
        function->digest = entry->digest;
    }
    if (is_standby(entry)) {
        function->standby = true;
        function->always_counts |=
            parse_mode(entry->fields[SELPROF_FIELD_DETAIL]) == SELECTION_COUNT;
    } else if (entry->kind == SELPROF_ENTRY_PROBED && entry->metrics) {
        functions->have_metrics = true;
        function->metrics |= entry->metrics;
        function->counter = entry->counter ? g_intern_string(entry->counter) : function->counter;
    }
    return function;
}

/* A sum's key is its text, unless a built-in metric has that name. */
static const char *key_of_sum(const char *text)
{
    bool is_taken = false;
    for (unsigned metric = 0; metric < SELPROF_METRIC_COUNTER; metric++)
        is_taken |= g_str_equal(text, selection_metric_name(metric));
    g_autofree char *key = g_strconcat(is_taken ? "sum=" : "", text, NULL);
    return g_intern_string(key);
}

static void add_values(struct functions *functions, struct function *function,
                       const char *const *fields)
{
    if (*fields[SELPROF_FIELD_BY]) {
        functions->have_values = true;
        function->by = g_intern_string(fields[SELPROF_FIELD_BY]);
        function->by_type = g_intern_string(fields[SELPROF_FIELD_BY_TYPE]);
        function->enumerators = g_intern_string(fields[SELPROF_FIELD_ENUMERATORS]);
    }
    g_auto(GStrv) sums = g_strsplit(fields[SELPROF_FIELD_SUMS], " ", -1);
    for (unsigned index = 0; index < SELPROF_MAX_SUMS && sums[index] && *sums[index]; index++) {
        functions->have_metrics = true;
        function->sums[index] = key_of_sum(sums[index]);
    }
}

static struct recorded_selection *add_selection(struct functions *functions,
                                                const struct catalog_entry *entry)
{
    const char *text = entry->fields[SELPROF_FIELD_SELECTION_TEXT];
    struct recorded_selection *selection = g_hash_table_lookup(functions->by_text, text);
    if (!selection) {
        selection = g_new(struct recorded_selection, 1);
        const char *origin = g_strrstr(text, SELECTION_ORIGIN);
        selection->path = origin && !strchr(origin + 1, '\n')
                              ? g_strcompress(origin + strlen(SELECTION_ORIGIN))
                              : g_strdup(entry->fields[SELPROF_FIELD_SELECTION_PATH]);
        selection->text = g_strdup(text);
        selection->rule_lines = g_hash_table_new(NULL, NULL);
        g_ptr_array_add(functions->selections, selection);
        g_hash_table_insert(functions->by_text, selection->text, selection);
    }
    return selection;
}

/* Returns the catalog's selection, or NULL if it has several: its entries do not say which of
 * them their rule lines refer to. */
static struct recorded_selection *add_selections(struct functions *functions, const GArray *entries)
{
    struct recorded_selection *last = NULL;
    bool several = false;
    for (guint index = 0; index < entries->len; index++) {
        const struct catalog_entry *entry = &g_array_index(entries, struct catalog_entry, index);
        if (entry->kind != SELPROF_ENTRY_SELECTION)
            continue;
        struct recorded_selection *selection = add_selection(functions, entry);
        several |= last && last != selection;
        last = selection;
    }
    return several ? NULL : last;
}

void functions_add_catalog(struct functions *functions, const GArray *entries)
{
    struct recorded_selection *selection = add_selections(functions, entries);
    for (guint index = 0; index < entries->len; index++) {
        const struct catalog_entry *entry = &g_array_index(entries, struct catalog_entry, index);
        if (entry->kind == SELPROF_ENTRY_SELECTION)
            continue;
        struct function *function = add_entry(functions, entry);
        if (entry->values[SELPROF_FIELD_ID])
            add_values(functions, function, entry->values);
        if (selection)
            g_hash_table_insert(selection->rule_lines, function, GUINT_TO_POINTER(entry->rule));
    }
}

void functions_add_switches(struct functions *functions, const GArray *switches)
{
    for (guint index = 0; index < switches->len; index++) {
        const struct profile_switch *each = &g_array_index(switches, struct profile_switch, index);
        struct function *function = functions_find(functions, each->function);
        unsigned mode = each->record.mode;
        if (!function->was_on || function->mode == SELECTION_COUNT)
            function->mode = mode == SELPROF_SWITCH_COUNT  ? SELECTION_COUNT
                             : mode == SELPROF_SWITCH_AUTO ? SELECTION_AUTO
                                                           : SELECTION_TIME;
        function->was_on = true;
        function->is_on |= each->record.flags & SELPROF_SWITCH_IS_ON;
        function->metrics |= each->record.metrics & ((1U << SELPROF_METRIC_COUNTER) - 1);
        functions->have_metrics |= function->metrics != 0;
    }
}

bool function_is_probed(const struct function *function)
{
    return !function->skip_reason && !function->own_probes && !function_is_hidden(function) &&
           (!function->standby || function->was_on || function->always_counts);
}

static GPtrArray *probed_functions(struct functions *functions, const GPtrArray *catalogs)
{
    GPtrArray *probed = g_ptr_array_new();
    for (guint module = 0; module < catalogs->len; module++) {
        const GArray *entries = catalogs->pdata[module];
        for (guint index = 0; index < entries->len; index++) {
            const struct catalog_entry *entry =
                &g_array_index(entries, struct catalog_entry, index);
            if (entry->kind == SELPROF_ENTRY_PROBED)
                g_ptr_array_add(probed, functions_find(functions, entry->id));
        }
    }
    return probed;
}

/* Matches by name, since a constructor has several symbols. */
void functions_find_duplicates(struct functions *functions, const GPtrArray *catalogs)
{
    g_autoptr(GPtrArray) probed = probed_functions(functions, catalogs);
    g_autoptr(GHashTable) callees = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < probed->len; index++) {
        struct function *function = probed->pdata[index];
        function->duplicate = false;
        if (function->callee)
            g_hash_table_insert(callees, (char *)function_name(function), function);
    }
    for (guint index = 0; g_hash_table_size(callees) && index < probed->len; index++) {
        struct function *body = probed->pdata[index];
        struct function *callee = g_hash_table_lookup(callees, function_name(body));
        if (callee && !body->callee && !body->local && (!body->standby || body->was_on))
            callee->duplicate = true;
    }
}

const char *function_name(struct function *function)
{
    if (!function->name)
        function->name = name_of_cxx_symbol(function->symbol, LONGEST_NAME);
    if (!function->name)
        function->name = g_strdup(function->spare_name ? function->spare_name : function->symbol);
    return function->name;
}

struct selection_function function_subject(struct function *function)
{
    return (struct selection_function){
        .name = function->part ? function->owner_name : function_name(function),
        .scoped_name = function->scoped_name,
        .optional_scopes = (const char *const *)function->optional_scopes,
        .symbol = function->symbol,
        .file = *function->file ? function->file : NULL,
        .fortran = function->fortran,
        .in_system_header = function->in_system_header,
        .implicit = function->implicit,
    };
}

bool function_is_selected(struct function *function, const struct selection *selection)
{
    struct selection_function subject = function_subject(function);
    subject.in_system_header = subject.implicit = false;
    const struct selection_rule *rule = selection_match(selection, &subject);
    if (function->part) {
        subject.name = function->name;
        const struct selection_rule *own = selection_match(selection, &subject);
        rule = own && (!rule || own->line > rule->line) ? own : rule;
    }
    return rule && !rule->excludes;
}
