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

GArray *catalog_parse(const char *bytes, size_t size)
{
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct catalog_entry));
    g_autoptr(GHashTable) optimised = g_hash_table_new(g_str_hash, g_str_equal);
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
        if (entry.kind == SELPROF_ENTRY_SAVED_CALLS) {
            g_hash_table_add(optimised, (char *)entry.fields[SELPROF_FIELD_ID]);
            continue;
        }
        if (entry.kind != SELPROF_ENTRY_SELECTION && !parse_numbers(&entry))
            return NULL;
        g_array_append_val(entries, entry);
    }
    for (guint index = 0; g_hash_table_size(optimised) && index < entries->len; index++) {
        struct catalog_entry *entry = &g_array_index(entries, struct catalog_entry, index);
        entry->optimised = g_hash_table_contains(optimised, entry->fields[SELPROF_FIELD_ID]);
    }
    return g_steal_pointer(&entries);
}
