#include "cli/commands/load.h"

#include <stdlib.h>

#include "cli/read/folder.h"
#include "cli/read/profile.h"

struct loader {
    struct model *model;
    GHashTable *seen; /* resolved paths: a file that is named twice counts once */
};

static bool explain_no_profile(const char *folder, GError **error)
{
    const char *out = g_getenv(SELPROF_OUT_VARIABLE);
    g_autofree char *elsewhere =
        out && !g_str_equal(out, folder)
            ? g_strdup_printf(SELPROF_OUT_VARIABLE " is set: try `selprof report %s`", out)
            : g_strdup("it ran in another folder, or with " SELPROF_OUT_VARIABLE
                       " set: name that run's folder");
    return fault(error,
                 "no profile in %s. The likely causes:\n"
                 "  - the program was not compiled and linked with $(selprof flags FILE), or make\n"
                 "    saw nothing to rebuild\n"
                 "  - no rule matched a function: `selprof check FILE BINARY` tells\n"
                 "  - the program has not run yet, or could not write (it says so on standard "
                 "error)\n"
                 "  - %s",
                 folder, elsewhere);
}

static bool load_file(struct loader *loader, const char *path, bool in_folder, GError **error)
{
    char *resolved = realpath(path, NULL);
    if (resolved && !g_hash_table_add(loader->seen, resolved))
        return true;
    bool blank;
    struct profile *profile = profile_read(path, &blank, error);
    if (profile) {
        model_add(loader->model, profile);
        profile_free(profile);
    } else if (blank && in_folder) {
        g_clear_error(error);
        loader->model->blank_count++;
    }
    return !*error;
}

static bool load_path(struct loader *loader, const char *path, GError **error)
{
    g_ptr_array_add(loader->model->sources, g_strdup(path));
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return fault(error, "%s: no such file or folder; name a profile or a run's folder", path);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return load_file(loader, path, false, error);

    g_autoptr(GPtrArray) files = folder_profiles(path, error);
    if (!files)
        return false;
    if (!files->len) {
        g_autofree char *run = folder_newest_run(path);
        return run ? fault(error, "%s holds runs, not profiles; name one, such as the newest: %s",
                           path, run)
                   : explain_no_profile(path, error);
    }
    for (guint index = 0; index < files->len; index++)
        if (!load_file(loader, files->pdata[index], true, error))
            return false;
    return true;
}

struct model *load_model(char **paths, enum grouping grouping, enum detail detail, GError **error)
{
    g_autofree char *newest = *paths ? NULL : folder_newest_run(SELPROF_DEFAULT_FOLDER);
    char *newest_alone[] = {newest, NULL};
    if (!*paths)
        paths = newest_alone;
    if (!*paths) {
        explain_no_profile("./" SELPROF_DEFAULT_FOLDER, error);
        return NULL;
    }

    g_autoptr(Model) model = model_new(grouping, detail);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    struct loader loader = {model, seen};
    for (char **path = paths; *path; path++)
        if (!load_path(&loader, *path, error))
            return NULL;
    model_finish(model);
    return g_steal_pointer(&model);
}
