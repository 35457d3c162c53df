#include "cli/standby/family.h"

#include <stdbool.h>
#include <stdlib.h>

static bool read_process(const char *entry, struct relative *process)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", entry), *text = NULL;
    if (!g_ascii_isdigit(*entry) || !g_file_get_contents(path, &text, NULL, NULL))
        return false;
    char *start = strchr(text, '('), *end = strrchr(text, ')'); /* "PID (NAME) S PARENT" */
    if (!start || !end || strlen(end) <= strlen(") S "))
        return false;
    process->pid = strtoul(entry, NULL, 10);
    process->parent = strtoul(end + strlen(") S "), NULL, 10);
    *end = '\0';
    process->name = end[strlen(") ")] == 'Z' ? NULL : g_intern_string(start + 1);
    return true;
}

/* Not every kernel has the file `children`, so this reads each process's parent. */
GArray *family_of(uint32_t pid)
{
    GArray *family = g_array_new(false, false, sizeof(struct relative));
    g_autoptr(GHashTable) children =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GDir) entries = g_dir_open("/proc", 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        struct relative process;
        if (!read_process(entry, &process))
            continue;
        void *parent = GUINT_TO_POINTER(process.parent);
        if (!g_hash_table_contains(children, parent))
            g_hash_table_insert(children, parent, g_array_new(false, false, sizeof process));
        GArray *list = process.pid == pid ? family : g_hash_table_lookup(children, parent);
        g_array_append_val(list, process);
    }
    for (guint index = 0; index < family->len; index++) {
        const GArray *own = g_hash_table_lookup(
            children, GUINT_TO_POINTER(g_array_index(family, struct relative, index).pid));
        if (own)
            g_array_append_vals(family, own->data, own->len);
    }
    return family;
}
