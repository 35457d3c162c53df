#include "cli/standby/processes.h"

#include <sys/stat.h>

#include <stdlib.h>

#include "cli/read/folder.h"
#include "cli/read/live.h"
#include "cli/read/reader.h"
#include "cli/standby/channel.h"
#include "cli/standby/family.h"

static bool is_pid(const char *operand, uint32_t *pid)
{
    guint64 number = 0;
    bool is_number = g_ascii_string_to_unsigned(operand, 10, 0, G_MAXUINT32, &number, NULL);
    *pid = number;
    return is_number;
}

/* Of the profiles that share a file, a process's number names only its own; 0 names all. */
static void visit_file(const char *path, uint32_t pid, profile_visitor *visit, void *data,
                       GError **error)
{
    bool blank = false;
    struct profile *profile = profile_read(path, &blank, error);
    if (blank)
        g_clear_error(error);
    while (profile) {
        bool is_alone = !profile->position && !profile->header.next_in_file;
        if (!pid || is_alone || profile->header.pid == pid)
            visit(profile, data, error);
        struct profile *next = *error ? NULL : profile_read_next(profile, error);
        profile_free(profile);
        profile = next;
    }
}

GPtrArray *processes_profiles(uint32_t pid, GArray *writers, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *own = live_profile_of(pid, &cause);
    if (!own && !channel_exists(pid)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) family = family_of(pid);
    for (guint index = 0; index < family->len; index++) {
        uint32_t each = g_array_index(family, struct relative, index).pid;
        char *path = live_profile_of(each, NULL);
        if (path)
            g_ptr_array_add(paths, path);
        if (path && writers)
            g_array_append_val(writers, each);
    }
    return paths;
}

/* An archive does not say whose descendants its processes were, only when it was last added to. */
static bool is_archive_since(const char *path, uint64_t unix_ns)
{
    struct stat status;
    return profile_peek(path).flags & SELPROF_PROFILE_ARCHIVE && !stat(path, &status) &&
           status.st_mtim.tv_sec * UINT64_C(1000000000) + status.st_mtim.tv_nsec >= unix_ns;
}

/* The profiles that descendants of the writers have left beside the first one's own. */
static void visit_ended(const char *own, GArray *writers, profile_visitor *visit, void *data,
                        GError **error)
{
    g_autofree char *folder = g_path_get_dirname(own);
    G_GNUC_UNUSED g_autoptr(GArray) held = folder_hold((char *[]){folder, NULL});
    g_autoptr(GPtrArray) paths = folder_profiles(folder, NULL);
    uint64_t start_unix_ns = profile_peek(own).start_unix_ns;
    for (guint index = 0; paths && !*error && index < paths->len; index++)
        if (is_archive_since(paths->pdata[index], start_unix_ns))
            visit_file(paths->pdata[index], 0, visit, data, error);
    g_autoptr(GHashTable) family = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < writers->len; index++)
        g_hash_table_add(family, GUINT_TO_POINTER(g_array_index(writers, uint32_t, index)));
    for (guint known = 0; paths && known < g_hash_table_size(family);) {
        known = g_hash_table_size(family);
        for (guint index = 0; !*error && index < paths->len; index++) {
            struct selprof_header header = profile_peek(paths->pdata[index]);
            if (g_hash_table_contains(family, GUINT_TO_POINTER(header.parent_pid)) &&
                !strncmp(header.host, g_get_host_name(), sizeof header.host - 1) &&
                g_hash_table_add(family, GUINT_TO_POINTER(header.pid)))
                visit_file(paths->pdata[index], header.pid, visit, data, error);
        }
    }
}

bool processes_visit(const char *operand, profile_visitor *visit, void *data, GError **error)
{
    uint32_t pid;
    if (is_pid(operand, &pid)) {
        g_autoptr(GArray) writers = g_array_new(false, false, sizeof(uint32_t));
        g_autoptr(GPtrArray) paths = processes_profiles(pid, writers, error);
        for (guint index = 0; !*error && index < paths->len; index++)
            visit_file(paths->pdata[index], g_array_index(writers, uint32_t, index), visit, data,
                       error);
        if (!*error && paths->len) {
            g_array_append_val(writers, pid);
            visit_ended(paths->pdata[0], writers, visit, data, error);
        }
    } else if (g_file_test(operand, G_FILE_TEST_IS_DIR)) {
        G_GNUC_UNUSED g_autoptr(GArray) held = folder_hold((char *[]){(char *)operand, NULL});
        g_autoptr(GPtrArray) paths = folder_profiles(operand, error);
        for (guint index = 0; !*error && index < paths->len; index++)
            visit_file(paths->pdata[index], 0, visit, data, error);
    } else {
        visit_file(operand, 0, visit, data, error);
    }
    return !*error;
}

bool processes_include(const GArray *pids, uint32_t pid)
{
    for (guint index = 0; index < pids->len; index++)
        if (g_array_index(pids, uint32_t, index) == pid)
            return true;
    return false;
}

static void add_pid(GArray *pids, uint32_t pid)
{
    if (!processes_include(pids, pid))
        g_array_append_val(pids, pid);
}

static void add_writer(const struct profile *profile, void *pids, GError **error)
{
    (void)error;
    if (profile->liveness == LIVENESS_RUNNING && channel_exists(profile->header.pid))
        add_pid(pids, profile->header.pid);
}

/* With links resolved, as far as the path exists. */
static char *resolve(const char *path)
{
    char *resolved = realpath(path, NULL);
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    if (resolved || g_str_equal(parent, path))
        return resolved ? resolved : g_strdup(path);
    g_autofree char *resolved_parent = resolve(parent);
    return g_build_filename(resolved_parent, name, NULL);
}

/* The folder that the process's environment names; or NULL. It need not exist yet. */
static char *chosen_folder_of(uint32_t pid)
{
    static const char prefix[] = SELPROF_OUT_VARIABLE "=";
    g_autofree char *path = g_strdup_printf("/proc/%u/environ", pid), *bytes = NULL;
    g_autofree char *link = g_strdup_printf("/proc/%u/cwd", pid);
    gsize size = 0;
    g_file_get_contents(path, &bytes, &size, NULL);
    for (gsize start = 0; start < size; start += strlen(bytes + start) + 1) {
        if (!g_str_has_prefix(bytes + start, prefix))
            continue;
        const char *folder = bytes + start + strlen(prefix);
        g_autofree char *full =
            g_path_is_absolute(folder) ? g_strdup(folder) : g_build_filename(link, folder, NULL);
        return resolve(full);
    }
    return NULL;
}

/* A process whose probes all sleep has no profile to tell of it. */
static void add_sleepers(const char *folder, GArray *pids)
{
    g_autofree char *wanted = resolve(folder);
    g_autoptr(GDir) entries = g_dir_open("/proc", 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        uint32_t pid;
        g_autofree char *chosen = is_pid(name, &pid) ? chosen_folder_of(pid) : NULL;
        if (chosen && g_str_equal(chosen, wanted) && channel_exists(pid))
            add_pid(pids, pid);
    }
}

bool processes_find(const char *operand, GArray *pids, GError **error)
{
    uint32_t pid;
    if (is_pid(operand, &pid)) {
        add_pid(pids, pid);
        return true;
    }
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint32_t));
    if (g_file_test(operand, G_FILE_TEST_EXISTS))
        processes_visit(operand, add_writer, found, error);
    add_sleepers(operand, found);
    if (!*error && !found->len)
        fail(error, "no process of %s with standby probes is running here as this user", operand);
    for (guint index = 0; index < found->len; index++)
        add_pid(pids, g_array_index(found, uint32_t, index));
    return !*error;
}

/* A namesake of the root counts even if it shows no listener. It may be just starting, or have
 * changed its user, and must not be left asleep without a word. */
GArray *processes_descendants(char **operands, guint count, const GArray *known)
{
    GArray *pids = g_array_new(false, false, sizeof(uint32_t));
    for (guint operand = 0; operand < count; operand++) {
        uint32_t pid;
        if (!is_pid(operands[operand], &pid) || !channel_exists(pid))
            continue;
        g_autoptr(GArray) family = family_of(pid);
        for (guint index = 1; index < family->len; index++) {
            const struct relative *each = &g_array_index(family, struct relative, index);
            if (!processes_include(known, each->pid) &&
                ((each->name && each->name == g_array_index(family, struct relative, 0).name) ||
                 channel_exists(each->pid)))
                add_pid(pids, each->pid);
        }
    }
    return pids;
}
