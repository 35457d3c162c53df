#include "cli/load/load.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/base/text.h"
#include "cli/load/window.h"
#include "cli/read/baseline.h"
#include "cli/read/folder.h"
#include "cli/read/reader.h"

#define MANY_FILES 16
#define PAUSE (100 * G_TIME_SPAN_MILLISECOND)
#define LINE_WIDTH 48

/* One line on standard error, if that is a terminal, while many profiles are merged. */
struct progress {
    unsigned count;  /* of all the files */
    gint64 shown_at; /* 0 until the line has been written */
};

static void progress_show(struct progress *progress, unsigned done)
{
    gint64 now = g_get_monotonic_time();
    if (progress->count < MANY_FILES || now - progress->shown_at < PAUSE || !isatty(STDERR_FILENO))
        return;
    progress->shown_at = now;
    fprintf(stderr, "\rMerging profile %s of %s", text_count(done + 1).text,
            text_count(progress->count).text);
}

/* Wipes the line, so that a report or an error starts on a clean one. */
static void progress_clear(struct progress *progress)
{
    if (progress->shown_at)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}

struct loader {
    struct model *model;
    struct model *baseline;           /* NULL unless some profile has been reset */
    GHashTable *seen;                 /* resolved paths: a file that is named twice counts once */
    const struct load_filter *filter; /* may be NULL */
};

static bool explain_no_profile(const char *folder, GError **error)
{
    const char *out = g_getenv(SELPROF_OUT_VARIABLE);
    g_autofree char *elsewhere =
        out && !g_str_equal(out, folder)
            ? g_strdup_printf(SELPROF_OUT_VARIABLE " is set: try `selprof report %s`", out)
            : g_strdup("it ran in another folder, or with " SELPROF_OUT_VARIABLE
                       " set: name that run's folder");
    return fail(
        error,
        "no profile in %s. The likely causes:\n"
        "  - the program was not compiled and linked with $(selprof flags FILE), or make\n"
        "    saw nothing to rebuild\n"
        "  - its standby probes slept: wake them with `selprof run --survey` or `--select`\n"
        "  - no rule matched a function: `selprof check FILE BINARY` tells\n"
        "  - the program has not run yet, or could not write (it says so on standard "
        "error)\n"
        "  - %s",
        folder, elsewhere);
}

static void add_profile(struct loader *loader, const struct profile *profile, GError **error)
{
    struct model *model = loader->model;
    double length_ns = model_add(model, profile);
    if (!loader->baseline)
        return;
    struct profile *earlier = baseline_read(profile, error);
    if (earlier)
        length_ns -= model_add(loader->baseline, earlier);
    if (profile->header.flags & SELPROF_PROFILE_ARCHIVE) /* its processes may have overlapped */
        length_ns = 0;
    model->window_ns = fmax(model->window_ns, fmax(length_ns, 1));
    profile_free(earlier);
}

/* Takes over the profile, and adds it and those that are embedded in its file. */
static void add_profiles(struct loader *loader, struct profile *profile, GError **error)
{
    const struct load_filter *filter = loader->filter;
    while (profile) {
        if (!profile_is_unused(profile) && (!filter || filter->accepts(profile, filter->data)))
            add_profile(loader, profile, error);
        struct profile *next = *error ? NULL : profile_read_next(profile, error);
        profile_free(profile);
        profile = next;
    }
}

static bool load_file(struct loader *loader, const char *path, GError **error)
{
    const struct load_filter *filter = loader->filter;
    if (filter && g_hash_table_contains(filter->skipped, path))
        return true;
    char *resolved = realpath(path, NULL);
    if (resolved && !g_hash_table_add(loader->seen, resolved))
        return true;
    bool blank;
    struct profile *profile = profile_read(path, &blank, error);
    if (profile) {
        add_profiles(loader, profile, error);
    } else if (blank &&
               !g_ptr_array_find_with_equal_func(loader->model->sources, path, g_str_equal, NULL)) {
        g_clear_error(error);
        loader->model->blank_count++;
    }
    return !*error;
}

static bool list_files(const char *path, GPtrArray *all, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, "%s: no such file or folder; name a profile or a run's folder", path);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_add(all, g_strdup(path));
        return true;
    }

    g_autoptr(GPtrArray) files = folder_profiles(path, error);
    if (!files)
        return false;
    if (!files->len) {
        g_autofree char *run = folder_newest_run(path);
        return run ? fail(error, "%s holds runs, not profiles; name one, such as the newest: %s",
                          path, run)
                   : explain_no_profile(path, error);
    }
    for (guint index = 0; index < files->len; index++)
        g_ptr_array_add(all, g_steal_pointer(&files->pdata[index]));
    return true;
}

/* A filter is only given for live readings. Those show no progress, as `top` has the screen. */
static bool load_files(struct loader *loader, const GPtrArray *files, GError **error)
{
    struct progress progress = {.count = loader->filter ? 0 : files->len};
    bool loaded = true;
    for (guint index = 0; loaded && index < files->len; index++) {
        progress_show(&progress, index);
        loaded = load_file(loader, files->pdata[index], error);
    }
    progress_clear(&progress);
    return loaded;
}

static bool has_baselines(const GPtrArray *files)
{
    for (guint index = 0; index < files->len; index++)
        if (baseline_exists(files->pdata[index]))
            return true;
    return false;
}

/* A live window needs no baseline, as it has its own. */
static bool load_since_reset(struct loader *loader, const GPtrArray *files,
                             const struct request *request, GError **error)
{
    if (loader->filter || !has_baselines(files))
        return load_files(loader, files, error);
    g_autoptr(Model) baseline = loader->baseline = model_new(request);
    baseline->awaits_window = loader->model->awaits_window = loader->model->was_reset = true;
    if (!load_files(loader, files, error))
        return false;
    window_subtract(loader->model, baseline);
    window_drop_sleepers(loader->model);
    return true;
}

static bool load_paths(struct model *model, char **paths, const struct request *request,
                       const struct load_filter *filter, GError **error)
{
    g_autofree char *newest = *paths ? NULL : folder_newest_run(SELPROF_DEFAULT_FOLDER);
    char *newest_alone[] = {newest, NULL};
    if (!*paths)
        paths = newest_alone;
    if (!*paths)
        return explain_no_profile("./" SELPROF_DEFAULT_FOLDER, error);

    G_GNUC_UNUSED g_autoptr(GArray) held = folder_hold(paths);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    struct loader loader = {model, NULL, seen, filter};
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (char **path = paths; *path; path++) {
        g_ptr_array_add(model->sources, g_strdup(*path));
        if (!list_files(*path, files, error))
            return false;
    }
    folder_drop_absorbed(files);
    folder_order_by_rank(files);
    return load_since_reset(&loader, files, request, error);
}

struct model *load_unfinished(char **paths, const struct request *request,
                              const struct load_filter *filter, GError **error)
{
    g_autoptr(Model) model = model_new(request);
    model->awaits_window = filter;
    if (!load_paths(model, paths, request, filter, error))
        return NULL;
    if (request->needs_running && !aggregate_has_running(model->whole)) {
        fail(error,
             "%s does not tell running from waiting, as selprof 0.1.0 did not record "
             "that; leave out --time",
             (char *)model->sources->pdata[0]);
        return NULL;
    }
    return g_steal_pointer(&model);
}

struct model *load_model(char **paths, const struct request *request, GError **error)
{
    struct model *model = load_unfinished(paths, request, NULL, error);
    if (model)
        model_finish(model);
    return model;
}
