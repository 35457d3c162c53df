#include "cli/check/inventory.h"

#include "cli/base/text.h"
#include "cli/model/path_suffix.h"
#include "cli/read/binary.h"
#include "selection/base/spelling.h"
#include "selection/names/name.h"
#include "selection/names/symbol.h"

#define MOST_NEAREST 3
#define SHORTEST_FRAGMENT 4 /* a shorter pattern is part of too many names */

struct collector {
    struct functions *functions;
    GHashTable *symbols; /* -> whether it is defined */
    bool has_catalog;
};

static void collect_catalog(void *context, const GArray *entries)
{
    struct collector *collector = context;
    functions_add_catalog(collector->functions, entries);
    collector->has_catalog = true;
}

/* No rule can select a thunk, a function of the runtime or a part of a coroutine. */
static bool is_made_by_tools(const char *symbol)
{
    return g_str_has_prefix(symbol, "_ZT") || g_str_has_prefix(symbol, "_GLOBAL_") ||
           g_str_has_prefix(symbol, "selprof_") || g_str_has_suffix(symbol, ".actor") ||
           g_str_has_suffix(symbol, ".destroy");
}

static void collect_symbol(void *context, const char *symbol, bool defined)
{
    struct collector *collector = context;
    struct slice unsuffixed = symbol_without_suffix(symbol);
    g_autofree char *key = g_strndup(unsuffixed.start, unsuffixed.length);
    if (!*key || is_made_by_tools(symbol) || g_hash_table_lookup(collector->symbols, key))
        return;
    g_hash_table_insert(collector->symbols, g_steal_pointer(&key), GINT_TO_POINTER(defined));
}

static void bare_symbol_free(void *pointer)
{
    struct bare_symbol *bare = pointer;
    g_free(bare->function.symbol);
    g_free(bare->function.name);
    g_free(bare);
}

static struct bare_symbol *bare_symbol_new(const char *symbol, bool defined)
{
    struct bare_symbol *bare = g_new(struct bare_symbol, 1);
    *bare = (struct bare_symbol){{.symbol = g_strdup(symbol), .file = ""}, defined};
    if (symbol_is_fortran(symbol)) {
        bare->function.name = name_of_fortran_symbol(symbol);
        bare->function.fortran = true;
    }
    return bare;
}

/* A constructor has several symbols, so names are compared as well. */
static void keep_bare_symbols(struct inventory *inventory, GHashTable *symbols)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < inventory->functions->all->len; index++) {
        struct function *function = inventory->functions->all->pdata[index];
        g_hash_table_add(known, function->symbol);
        g_hash_table_add(known, (char *)function_name(function));
    }
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(symbols), (GCompareFunc)strcmp);
    for (GList *link = sorted; link; link = link->next) {
        if (g_hash_table_contains(known, link->data))
            continue;
        struct bare_symbol *bare =
            bare_symbol_new(link->data, g_hash_table_lookup(symbols, link->data));
        const char *name = function_name(&bare->function);
        if (g_hash_table_contains(known, name)) {
            bare_symbol_free(bare);
        } else {
            g_hash_table_add(known, (char *)name);
            g_ptr_array_add(inventory->symbols, bare);
        }
    }
}

struct inventory *inventory_read(char **paths, GError **error)
{
    struct inventory *inventory = g_new(struct inventory, 1);
    *inventory = (struct inventory){
        functions_new(), g_ptr_array_new_with_free_func(bare_symbol_free), g_ptr_array_new()};
    g_autoptr(GHashTable) symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **path = paths; *path; path++) {
        struct collector collector = {inventory->functions, symbols, false};
        struct binary_visitor visitor = {collect_catalog, collect_symbol, &collector};
        if (!binary_read(*path, &visitor, error)) {
            inventory_free(inventory);
            return NULL;
        }
        if (!collector.has_catalog)
            g_ptr_array_add(inventory->plain, *path);
    }
    path_suffix_assign_all(inventory->functions);
    keep_bare_symbols(inventory, symbols);
    return inventory;
}

void inventory_free(struct inventory *inventory)
{
    functions_free(inventory->functions);
    g_ptr_array_unref(inventory->symbols);
    g_ptr_array_unref(inventory->plain);
    g_free(inventory);
}

struct neighbour {
    const char *name;
    size_t distance;
};

/* A misspelling of the whole comes first, then the name in another scope, then a longer name. */
static void consider(GArray *neighbours, const char *wanted, const char *wanted_base,
                     struct function *function)
{
    if (function->part)
        return;
    g_autofree char *name = name_short(function_name(function));
    g_autofree char *base = name_base(name);
    size_t limit = spelling_tolerance(wanted_base);
    size_t name_distance = spelling_distance(wanted, name, limit);
    size_t base_distance = spelling_distance(wanted_base, base, limit);
    struct neighbour neighbour = {function_name(function), name_distance + base_distance};
    if (name_distance > limit && base_distance > limit) {
        if (strlen(wanted) < SHORTEST_FRAGMENT || !strcasestr(name, wanted))
            return;
        neighbour.distance += strlen(name);
    }
    g_array_append_val(neighbours, neighbour);
}

static int compare_neighbours(const void *left, const void *right)
{
    const struct neighbour *one = left, *other = right;
    return (one->distance > other->distance) - (one->distance < other->distance);
}

GPtrArray *inventory_nearest(const struct inventory *inventory, const char *pattern)
{
    g_autofree char *with_stars = name_short(pattern);
    g_autofree char *wanted = text_replaced(with_stars, "*", "");
    g_autofree char *wanted_base = name_base(wanted);
    g_autoptr(GArray) neighbours = g_array_new(false, false, sizeof(struct neighbour));
    for (guint index = 0; index < inventory->functions->all->len; index++)
        consider(neighbours, wanted, wanted_base, inventory->functions->all->pdata[index]);
    for (guint index = 0; index < inventory->symbols->len; index++)
        consider(neighbours, wanted, wanted_base,
                 &((struct bare_symbol *)inventory->symbols->pdata[index])->function);
    g_array_sort(neighbours, compare_neighbours);

    /* Overloads and instances count as one, unless they are what the pattern got wrong. */
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint index = 0; index < neighbours->len && names->len < MOST_NEAREST; index++) {
        const struct neighbour *neighbour = &g_array_index(neighbours, struct neighbour, index);
        const char *name = neighbour->name;
        if (g_hash_table_add(listed, neighbour->distance ? name_short(name) : g_strdup(name)))
            g_ptr_array_add(names, (char *)name);
    }
    return names;
}
