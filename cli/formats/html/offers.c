#include "cli/formats/html/offers.h"

#include "cli/base/text.h"
#include "cli/suggest/rules.h"
#include "selection/names/name.h"

/* Finding the plainest rule tries those of namesakes on one another, in quadratic time. More than
 * these get their whole names. */
#define MOST_NAMESAKES 32

static void offer_free(void *pointer)
{
    struct offer *offer = pointer;
    g_free(offer->rule);
    g_free(offer->family);
    g_free(offer);
}

static void add_offer(GHashTable *offers, struct function *function, const char *rule)
{
    g_autofree char *name = name_short(function_name(function));
    g_autofree char *family = text_replaced(name, "*", "\\*");
    size_t length = strlen(family);
    bool is_short =
        !rule || (!strncmp(rule, family, length) && (!rule[length] || rule[length] == ' '));
    struct offer offer = {g_strdup(rule),
                          is_short || function->callee ? NULL : g_steal_pointer(&family)};
    g_hash_table_insert(offers, function, g_memdup(&offer, sizeof offer));
}

/* A short name -> the rows of the functions that bear it and ran. */
static GHashTable *find_namesakes(const struct aggregate *whole)
{
    GHashTable *namesakes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint index = 0; index < whole->rows->len; index++) {
        struct row *row = whole->rows->pdata[index];
        if (!row_has_run(row) || row->function->part)
            continue;
        g_autofree char *name = name_short(function_name(row->function));
        GPtrArray *rows = g_hash_table_lookup(namesakes, name);
        if (!rows)
            g_hash_table_insert(namesakes, g_steal_pointer(&name), rows = g_ptr_array_new());
        g_ptr_array_add(rows, row);
    }
    return namesakes;
}

GHashTable *offers_make(const struct model *model)
{
    GHashTable *offers = g_hash_table_new_full(NULL, NULL, NULL, offer_free);
    g_autoptr(GHashTable) namesakes = find_namesakes(model->whole);
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, namesakes);
    for (GPtrArray *rows; g_hash_table_iter_next(&each, NULL, (void **)&rows);) {
        for (guint index = 0; index < rows->len; index++) {
            struct row *row = rows->pdata[index];
            if (rows->len <= MOST_NAMESAKES) {
                g_ptr_array_add(tried, row);
                continue;
            }
            g_autofree char *rule = g_strconcat(function_name(row->function),
                                                row->function->callee ? " calls" : "", NULL);
            add_offer(offers, row->function, rule);
        }
    }
    g_autoptr(GPtrArray) rules = rules_for_rows(model->functions, tried);
    for (guint index = 0; index < tried->len; index++)
        add_offer(offers, ((struct row *)tried->pdata[index])->function,
                  ((struct rule *)rules->pdata[index])->text);
    return offers;
}
