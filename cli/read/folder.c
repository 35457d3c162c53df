#include "cli/read/folder.h"

#include <string.h>

#include "cli/read/reader.h"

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

GPtrArray *folder_profiles(const char *folder, GError **error)
{
    return list_folder(folder, SELPROF_SUFFIX, error);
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
