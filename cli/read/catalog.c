#include "cli/read/catalog.h"

#include <stdbool.h>
#include <string.h>

#include "selection/base/text.h"

static unsigned field_count(enum selprof_entry_kind kind)
{
    switch (kind) {
    case SELPROF_ENTRY_PROBED:
    case SELPROF_ENTRY_SKIPPED:
    case SELPROF_ENTRY_OWN_PROBES:
        return SELPROF_FUNCTION_FIELDS;
    case SELPROF_ENTRY_SAVED_CALLS:
        return 1;
    case SELPROF_ENTRY_PART:
        return SELPROF_PART_FIELDS;
    case SELPROF_ENTRY_SOURCE:
        return SELPROF_SOURCE_FIELDS;
    case SELPROF_ENTRY_VALUES:
        return SELPROF_VALUES_FIELDS;
    case SELPROF_ENTRY_SELECTION:
        return SELPROF_SELECTION_FIELDS;
    }
    return 0;
}

static bool parse_metrics(struct catalog_entry *entry)
{
    char *rest;
    entry->metrics = g_ascii_strtoull(entry->fields[SELPROF_FIELD_METRICS], &rest, 10);
    if (!*rest++ || !*rest)
        return true;
    entry->counter = rest;
    bool is_name = g_utf8_validate(rest, -1, NULL);
    for (; is_name && *rest; rest = g_utf8_next_char(rest))
        is_name = g_unichar_isgraph(g_utf8_get_char(rest)) && is_word_character(*rest);
    return is_name;
}

static bool parse_numbers(struct catalog_entry *entry)
{
    const char **fields = entry->fields;
    guint64 id, line, rule;
    if (!g_ascii_string_to_unsigned(fields[SELPROF_FIELD_ID], 16, 0, G_MAXUINT64, &id, NULL) ||
        !g_ascii_string_to_unsigned(fields[SELPROF_FIELD_LINE], 10, 0, G_MAXUINT, &line, NULL) ||
        !g_ascii_string_to_unsigned(fields[SELPROF_FIELD_RULE], 10, 0, G_MAXUINT, &rule, NULL))
        return false;
    entry->id = id;
    entry->line = line;
    entry->rule = rule;
    return parse_metrics(entry);
}

static bool is_remark(enum selprof_entry_kind kind)
{
    return kind == SELPROF_ENTRY_SAVED_CALLS || kind == SELPROF_ENTRY_PART ||
           kind == SELPROF_ENTRY_SOURCE || kind == SELPROF_ENTRY_VALUES;
}

/* A VALUE becomes a column's title and a key. */
static bool is_printable(const char *text)
{
    bool is_so = g_utf8_validate(text, -1, NULL);
    for (; is_so && *text; text = g_utf8_next_char(text))
        is_so = *text == ' ' || (g_unichar_isgraph(g_utf8_get_char(text)) &&
                                 (is_word_character(*text) || strchr(".->*", *text)));
    return is_so;
}

/* Adds what the entry says of a function to what is known of it. */
static bool take_remark(struct catalog_entry *known, const struct catalog_entry *entry)
{
    static const char kinds[] = {SELPROF_PART_LOOP, SELPROF_PART_CALL,    SELPROF_PART_PARALLEL,
                                 SELPROF_PART_TEAM, SELPROF_PART_BARRIER, '\0'};
    const char *const *fields = entry->fields;
    if (entry->kind == SELPROF_ENTRY_SAVED_CALLS) {
        known->optimised = true;
    } else if (entry->kind == SELPROF_ENTRY_SOURCE) {
        known->last_line = g_ascii_strtoull(fields[SELPROF_FIELD_LAST_LINE], NULL, 10);
        known->digest = g_ascii_strtoull(fields[SELPROF_FIELD_DIGEST], NULL, 16);
    } else if (entry->kind == SELPROF_ENTRY_VALUES) {
        memcpy(known->values, fields, sizeof known->values);
        return is_printable(fields[SELPROF_FIELD_BY]) && is_printable(fields[SELPROF_FIELD_SUMS]);
    } else {
        known->part = (unsigned char)*fields[SELPROF_FIELD_PART_KIND];
        known->owner = g_ascii_strtoull(fields[SELPROF_FIELD_PART_OWNER], NULL, 16);
        known->part_number = g_ascii_strtoull(fields[SELPROF_FIELD_PART_NUMBER], NULL, 10);
        known->part_callee = fields[SELPROF_FIELD_PART_CALLEE];
        return known->part && strchr(kinds, known->part);
    }
    return true;
}

static void apply_remarks(struct catalog_entry *entry, const struct catalog_entry *known)
{
    entry->optimised = known->optimised;
    entry->part = known->part;
    entry->owner = known->owner;
    entry->part_number = known->part_number;
    entry->part_callee = known->part_callee;
    entry->last_line = known->last_line;
    entry->digest = known->digest;
    memcpy(entry->values, known->values, sizeof entry->values);
}

GArray *catalog_parse(const char *bytes, size_t size)
{
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct catalog_entry));
    g_autoptr(GHashTable) remarks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const char *end = bytes + size;
    while (bytes < end) {
        struct catalog_entry entry = {.kind = *bytes++};
        if (!entry.kind)
            continue;
        unsigned count = field_count(entry.kind);
        if (!count)
            return NULL;
        for (unsigned field = 0; field < count; field++) {
            const char *zero = memchr(bytes, 0, end - bytes);
            if (!zero)
                return NULL;
            entry.fields[field] = bytes;
            bytes = zero + 1;
        }
        if (is_remark(entry.kind)) {
            char *id = (char *)entry.fields[SELPROF_FIELD_ID];
            if (!g_hash_table_contains(remarks, id))
                g_hash_table_insert(remarks, id, g_new0(struct catalog_entry, 1));
            if (!take_remark(g_hash_table_lookup(remarks, id), &entry))
                return NULL;
            continue;
        }
        if (entry.kind != SELPROF_ENTRY_SELECTION && !parse_numbers(&entry))
            return NULL;
        g_array_append_val(entries, entry);
    }
    for (guint index = 0; g_hash_table_size(remarks) && index < entries->len; index++) {
        struct catalog_entry *entry = &g_array_index(entries, struct catalog_entry, index);
        const struct catalog_entry *known =
            g_hash_table_lookup(remarks, entry->fields[SELPROF_FIELD_ID]);
        if (known)
            apply_remarks(entry, known);
    }
    return g_steal_pointer(&entries);
}
