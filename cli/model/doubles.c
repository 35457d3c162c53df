#include "cli/model/doubles.h"

#include "cli/read/catalog.h"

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

/* By name, since a constructor has several symbols. */
void doubles_find(struct functions *functions, const GPtrArray *catalogs)
{
    g_autoptr(GPtrArray) probed = probed_functions(functions, catalogs);
    g_autoptr(GHashTable) callees = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < probed->len; index++) {
        struct function *function = probed->pdata[index];
        function->doubled = false;
        if (function->callee)
            g_hash_table_insert(callees, (char *)function_name(function), function);
    }
    for (guint index = 0; g_hash_table_size(callees) && index < probed->len; index++) {
        struct function *body = probed->pdata[index];
        struct function *callee = g_hash_table_lookup(callees, function_name(body));
        if (callee && !body->callee && !body->local)
            callee->doubled = true;
    }
}
