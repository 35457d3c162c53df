#include "cli/model/tails.h"

#include <string.h>

const char *tails_longer(const char *path, const char *tail)
{
    const char *slash = tail > path ? memrchr(path, '/', tail - path - 1) : NULL;
    return slash ? slash + 1 : path;
}

void tails_shorten_files(struct functions *functions)
{
    enum { LONGEST_TAIL = 8 }; /* in folders; beyond it, the whole path is given */
    /* A tail -> the one file that has it, or NULL if several do. */
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < functions->all->len; index++) {
        char *file = ((struct function *)functions->all->pdata[index])->file;
        const char *tail = strchr(file, 0);
        for (int length = 0; length < LONGEST_TAIL && tail > file; length++) {
            tail = tails_longer(file, tail);
            gpointer owner;
            if (!g_hash_table_lookup_extended(owners, tail, NULL, &owner))
                g_hash_table_insert(owners, (char *)tail, file);
            else if (owner && g_str_equal(owner, file))
                break;
            else
                g_hash_table_insert(owners, (char *)tail, NULL);
        }
    }
    for (guint index = 0; index < functions->all->len; index++) {
        struct function *function = functions->all->pdata[index];
        const char *tail = strchr(function->file, 0);
        function->short_file = function->file;
        for (int length = 0; length < LONGEST_TAIL; length++) {
            tail = tails_longer(function->file, tail);
            if (g_hash_table_lookup(owners, tail)) {
                function->short_file = tail;
                break;
            }
        }
    }
}
