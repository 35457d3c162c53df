#include "cli/check/inventory.h"

#include "cli/model/stem.h"
#include "cli/model/tails.h"
#include "cli/read/binary.h"
#include "selection/base/spelling.h"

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

/* Thunks, the runtime's own functions and the parts of a coroutine are nobody's to select. */
static bool is_made_by_tools(const char *symbol)
{
    return g_str_has_prefix(symbol, "_ZT") || g_str_has_prefix(symbol, "_GLOBAL_") ||
           g_str_has_prefix(symbol, "selprof_") || g_str_has_suffix(symbol, ".actor") ||
           g_str_has_suffix(symbol, ".destroy");
}

static void collect_symbol(void *context, const char *symbol, bool defined)
{
    struct collector *collector = context;
    /* Without the suffix of a clone, or a version. */
    g_autofree char *stem = g_strndup(symbol, strcspn(symbol, ".@"));
    if (!*stem || is_made_by_tools(symbol) || g_hash_table_lookup(collector->symbols, stem))
        return;
    g_hash_table_insert(collector->symbols, g_steal_pointer(&stem), GINT_TO_POINTER(defined));
}

static void bare_symbol_free(void *pointer)
{
    struct bare_symbol *bare = pointer;
    g_free(bare->function.symbol);
    g_free(bare->function.name);
    g_free(bare);
}

/* gfortran spells module::procedure as __module_MOD_procedure. */
static struct bare_symbol *bare_symbol_new(const char *symbol, bool defined)
{
    struct bare_symbol *bare = g_new(struct bare_symbol, 1);
    *bare = (struct bare_symbol){{.symbol = g_strdup(symbol), .file = ""}, defined};
    if (g_str_has_prefix(symbol, "__") && strstr(symbol, "_MOD_")) {
        GString *name = g_string_new(symbol + strlen("__"));
        g_string_replace(name, "_MOD_", "::", 1);
        bare->function.name = g_string_free(name, false);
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
        struct bare_symbol *bare =
            bare_symbol_new(link->data, g_hash_table_lookup(symbols, link->data));
        const char *name = function_name(&bare->function);
        if (g_hash_table_contains(known, link->data) || g_hash_table_contains(known, name)) {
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
    tails_shorten_files(inventory->functions);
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

static const char *last_part(const char *stem)
{
    const char *separator = g_strrstr(stem, "::");
    return separator ? separator + strlen("::") : stem;
}

/* A misspelling of the whole comes first, then the name in another scope, then a longer name. */
static void consider(GArray *neighbours, const char *wanted, struct function *function)
{
    g_autofree char *stem = stem_of(function_name(function));
    size_t limit = spelling_tolerance(last_part(wanted));
    size_t whole = spelling_distance(wanted, stem, limit);
    size_t last = spelling_distance(last_part(wanted), last_part(stem), limit);
    struct neighbour neighbour = {function_name(function), whole + last};
    if (whole > limit && last > limit) {
        if (strlen(wanted) < SHORTEST_FRAGMENT || !strcasestr(stem, wanted))
            return;
        neighbour.distance += strlen(stem);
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
    g_autofree char *wanted = stem_of(pattern);
    g_autoptr(GArray) neighbours = g_array_new(false, false, sizeof(struct neighbour));
    for (guint index = 0; index < inventory->functions->all->len; index++)
        consider(neighbours, wanted, inventory->functions->all->pdata[index]);
    for (guint index = 0; index < inventory->symbols->len; index++)
        consider(neighbours, wanted,
                 &((struct bare_symbol *)inventory->symbols->pdata[index])->function);
    g_array_sort(neighbours, compare_neighbours);

    /* Overloads and instances count as one, unless they are what the pattern got wrong. */
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint index = 0; index < neighbours->len && names->len < MOST_NEAREST; index++) {
        const struct neighbour *neighbour = &g_array_index(neighbours, struct neighbour, index);
        const char *name = neighbour->name;
        if (g_hash_table_add(listed, neighbour->distance ? stem_of(name) : g_strdup(name)))
            g_ptr_array_add(names, (char *)name);
    }
    return names;
}
