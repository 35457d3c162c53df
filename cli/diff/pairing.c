#include "cli/diff/pairing.h"
#include "cli/model/path_suffix.h"

#define MOST_FOLDERS 8
#define WHOLE_PATH G_MAXUINT

struct candidate {
    struct function *function;
    unsigned ordinal; /* among those of its symbol, kind and callee in its file, by line */
    bool paired;
};

static int compare_names(const struct function *left, const struct function *right)
{
    int order = strcmp(left->symbol, right->symbol);
    order = order ? order : (int)left->part - (int)right->part;
    order = order ? order : g_strcmp0(left->part_callee, right->part_callee);
    return order ? order : strcmp(left->file, right->file);
}

static int compare_candidates(const void *left, const void *right)
{
    const struct function *one = ((const struct candidate *)left)->function;
    const struct function *other = ((const struct candidate *)right)->function;
    int order = compare_names(one, other);
    order = order ? order : (one->line > other->line) - (one->line < other->line);
    return order
               ? order
               : (one->part_number > other->part_number) - (one->part_number < other->part_number);
}

static GArray *list_candidates(const GPtrArray *functions)
{
    GArray *candidates = g_array_new(false, false, sizeof(struct candidate));
    for (guint index = 0; index < functions->len; index++)
        g_array_append_vals(candidates, &(struct candidate){.function = functions->pdata[index]},
                            1);
    g_array_sort(candidates, compare_candidates);
    for (guint index = 1; index < candidates->len; index++) {
        struct candidate *candidate = &g_array_index(candidates, struct candidate, index);
        if (!compare_names(candidate[-1].function, candidate->function))
            candidate->ordinal = candidate[-1].ordinal + 1;
    }
    return candidates;
}

/* A key -> the one unpaired candidate that has it, or NULL if several do. A key has the last
 * `parts` parts of the path. */
static GHashTable *index_candidates(GArray *candidates, unsigned parts)
{
    GHashTable *owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint index = 0; index < candidates->len; index++) {
        struct candidate *candidate = &g_array_index(candidates, struct candidate, index);
        if (candidate->paired)
            continue;
        const char *file = candidate->function->file, *suffix = strchr(file, 0);
        for (unsigned part = 0; part < parts && suffix > file; part++)
            suffix = path_suffix_longer(file, suffix);
        const struct function *function = candidate->function;
        char *key =
            g_strdup_printf("%u %d %s\n%s\n%s", candidate->ordinal, function->part,
                            function->part ? function->part_callee : "", function->symbol, suffix);
        g_hash_table_insert(owners, key, g_hash_table_contains(owners, key) ? NULL : candidate);
    }
    return owners;
}

static void pair_by_suffix(GArray *earlier, GArray *later, unsigned parts, GHashTable *pairs)
{
    g_autoptr(GHashTable) earlier_owners = index_candidates(earlier, parts);
    g_autoptr(GHashTable) later_owners = index_candidates(later, parts);
    GHashTableIter iterator;
    gpointer key, value;
    g_hash_table_iter_init(&iterator, later_owners);
    while (g_hash_table_iter_next(&iterator, &key, &value)) {
        struct candidate *one = g_hash_table_lookup(earlier_owners, key), *other = value;
        if (one && other) {
            one->paired = other->paired = true;
            g_hash_table_insert(pairs, other->function, one->function);
        }
    }
}

GHashTable *pairing_find(const GPtrArray *earlier, const GPtrArray *later)
{
    GHashTable *pairs = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) earlier_candidates = list_candidates(earlier);
    g_autoptr(GArray) later_candidates = list_candidates(later);
    pair_by_suffix(earlier_candidates, later_candidates, WHOLE_PATH, pairs);
    for (unsigned parts = MOST_FOLDERS + 1; parts--;)
        pair_by_suffix(earlier_candidates, later_candidates, parts, pairs);
    return pairs;
}
