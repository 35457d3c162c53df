#include "cli/model/path_suffix.h"

#include <string.h>

const char *path_suffix_longer(const char *path, const char *suffix)
{
    const char *slash = suffix > path ? memrchr(path, '/', suffix - path - 1) : NULL;
    return slash ? slash + 1 : path;
}

void path_suffix_assign_all(struct functions *functions)
{
    enum { LONGEST_SUFFIX = 8 }; /* in folders; beyond it, the whole path is given */
    /* A suffix -> the one file that has it, or NULL if several do. */
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < functions->all->len; index++) {
        char *file = ((struct function *)functions->all->pdata[index])->file;
        const char *suffix = strchr(file, 0);
        for (int length = 0; length < LONGEST_SUFFIX && suffix > file; length++) {
            suffix = path_suffix_longer(file, suffix);
            gpointer owner;
            if (!g_hash_table_lookup_extended(owners, suffix, NULL, &owner))
                g_hash_table_insert(owners, (char *)suffix, file);
            else if (owner && g_str_equal(owner, file))
                break;
            else
                g_hash_table_insert(owners, (char *)suffix, NULL);
        }
    }
    for (guint index = 0; index < functions->all->len; index++) {
        struct function *function = functions->all->pdata[index];
        const char *suffix = strchr(function->file, 0);
        function->short_file = function->file;
        for (int length = 0; length < LONGEST_SUFFIX; length++) {
            suffix = path_suffix_longer(function->file, suffix);
            if (g_hash_table_lookup(owners, suffix)) {
                function->short_file = suffix;
                break;
            }
        }
    }
}
