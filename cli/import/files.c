#include "cli/import/files.h"

/* Score-P sees the absolute path, with links and dots resolved. */
static void check_as_scorep(Translation *translation, const char *glob)
{
    if (*glob != '/' && !is_wildcard(*glob))
        translation_leave_out(translation, "Score-P matches absolute paths, so this matches none");
    else if (strstr(glob, "//") || strstr(glob, "/./") || strstr(glob, "/../"))
        translation_leave_out(translation, "Score-P matches resolved paths, so this matches none");
}

/* Without a slash, TAU sees the base name. A leading star means the same on a whole path, but any
 * other does not. */
static void check_as_tau(Translation *translation, const char *glob)
{
    if (!strchr(glob, '/') && strchr(glob + 1, GLOB_ANY_RUN))
        translation_qualify(translation, "TAU matches the base name, but here '*' spans folders");
}

/* A rule's relative glob already matches below any folder. A leading star and slash would require
 * one more folder, and so miss a folder directly under the root. */
static const char *without_leading_folders(const char *glob)
{
    if (starts_with(glob, ANY_RUN "/") && glob[2] && glob[2] != '/')
        return glob + 2;
    return g_str_equal(glob, "/" ANY_RUN) ? glob + 1 : glob;
}

Translation files_translate(const char *glob, enum foreign_tool tool)
{
    Translation translation = {0};
    g_autofree char *path = g_strdup(glob);
    if (tool == FOREIGN_TAU) {
        check_as_tau(&translation, path);
    } else {
        if (*path == GLOB_ANY_ONE)
            *path = '/';
        check_as_scorep(&translation, path);
    }
    g_autofree char *base = g_path_get_basename(path);
    if (g_str_has_suffix(path, "/") || g_str_equal(base, ".") || g_str_equal(base, ".."))
        translation_leave_out(&translation, "it names a folder, and so matches no file");
    translation_spell_file(&translation, without_leading_folders(path));
    return translation;
}
