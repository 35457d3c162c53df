#include "cli/read/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "cli/read/reader.h"

#define LONGEST_WAIT (5 * G_TIME_SPAN_SECOND)
#define MOST_HELD 64 /* each takes a descriptor */

static int compare_paths(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

static GPtrArray *list_folder(const char *folder, const char *suffix, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

void folder_drop_absorbed(GPtrArray *paths)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint index = 0; index < paths->len; index++)
        if (strstr(paths->pdata[index], "." SELPROF_ARCHIVE_WORD))
            profile_list_absorbed(paths->pdata[index], keys);
    for (guint index = g_hash_table_size(keys) ? paths->len : 0; index--;) {
        struct selprof_header header = profile_peek(paths->pdata[index]);
        uint64_t key = selprof_absorbed_key(&header);
        if (!(header.flags & SELPROF_PROFILE_ARCHIVE) && g_hash_table_contains(keys, &key))
            g_ptr_array_remove_index(paths, index);
    }
}

GPtrArray *folder_profiles(const char *folder, GError **error)
{
    return list_folder(folder, SELPROF_SUFFIX, error);
}

static void close_descriptor(void *descriptor)
{
    close(*(int *)descriptor);
}

/* The wait is limited, as the process that is archiving may have been stopped. */
static void lock_shared(int folder)
{
    gint64 deadline = g_get_monotonic_time() + LONGEST_WAIT;
    while (flock(folder, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK &&
           g_get_monotonic_time() < deadline)
        g_usleep(G_TIME_SPAN_MILLISECOND);
}

GArray *folder_hold(char *const *paths)
{
    GArray *held = g_array_new(false, false, sizeof(int));
    g_array_set_clear_func(held, close_descriptor);
    for (; *paths && held->len < MOST_HELD; paths++) {
        g_autofree char *name =
            g_file_test(*paths, G_FILE_TEST_IS_DIR) ? g_strdup(*paths) : g_path_get_dirname(*paths);
        int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (folder < 0)
            continue;
        lock_shared(folder);
        g_array_append_val(held, folder);
    }
    return held;
}

GPtrArray *folder_runs(const char *folder)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) entries = list_folder(folder, "", NULL);
    if (!entries)
        return runs;
    g_ptr_array_add(entries, g_strdup(folder));
    for (guint index = 0; index < entries->len; index++) {
        g_autoptr(GPtrArray) profiles = folder_profiles(entries->pdata[index], NULL);
        if (profiles && profiles->len)
            g_ptr_array_add(runs, g_strdup(entries->pdata[index]));
    }
    return runs;
}

/* When a run began, by its header. A folder's name is only precise to the second, and copying
 * changes file times. The creation time is preferred, since hosts' clocks differ. */
static uint64_t time_of(const struct selprof_header *header)
{
    return header->created_unix_ns ? header->created_unix_ns : header->start_unix_ns;
}

static uint64_t start_time(const char *run)
{
    g_autoptr(GPtrArray) profiles = folder_profiles(run, NULL);
    uint64_t start = 0;
    for (guint index = 0; profiles && index < profiles->len && !start; index++) {
        struct selprof_header header = profile_peek(profiles->pdata[index]);
        start = time_of(&header);
    }
    return start;
}

struct ranked_file {
    char *path;
    uint64_t job, job_time, time;
    uint32_t rank;
};

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static int compare_ranked_files(const void *left_pointer, const void *right_pointer)
{
    const struct ranked_file *left = left_pointer, *right = right_pointer;
    int order = ORDER(left->job_time, right->job_time);
    order = order ? order : ORDER(left->job, right->job);
    order = order ? order : ORDER(left->rank, right->rank);
    return order ? order : ORDER(left->time, right->time);
}

void folder_order_by_rank(GPtrArray *paths)
{
    g_autoptr(GArray) files =
        g_array_sized_new(false, true, sizeof(struct ranked_file), paths->len);
    struct ranked_file *all = (struct ranked_file *)g_array_set_size(files, paths->len)->data;
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint index = 0; index < paths->len; index++) {
        struct ranked_file *file = &all[index];
        struct selprof_header header = profile_peek(file->path = paths->pdata[index]);
        if (!header.rank.job)
            continue;
        *file = (struct ranked_file){file->path, header.rank.job, time_of(&header),
                                     header.start_unix_ns, header.rank.number};
        const struct ranked_file *first = g_hash_table_lookup(firsts, &file->job);
        if (first)
            file->job_time = first->job_time;
        else
            g_hash_table_insert(firsts, &file->job, file);
    }
    g_array_sort(files, compare_ranked_files);
    for (guint index = 0; index < paths->len; index++)
        paths->pdata[index] = all[index].path;
}

char *folder_newest_run(const char *folder)
{
    g_autoptr(GPtrArray) runs = folder_runs(folder);
    const char *newest = NULL;
    uint64_t latest = 0;
    for (guint index = 0; index < runs->len; index++) {
        uint64_t start = start_time(runs->pdata[index]);
        if (start >= latest) {
            newest = runs->pdata[index];
            latest = start;
        }
    }
    return g_strdup(newest);
}
