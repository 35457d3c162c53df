#include <errno.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/path.h"
#include "cli/commands/command.h"
#include "cli/toolchain/installation.h"

#define DIGEST_DIGITS 16

static char *compiler = "gcc";

/* Only what GCC loads is read: the debugging information is thirty times as large. */
static void add_plugin(GChecksum *digest, GMappedFile *plugin)
{
    char *bytes = g_mapped_file_get_contents(plugin);
    size_t size = g_mapped_file_get_length(plugin);
    g_checksum_update(digest, (const guchar *)&size, sizeof size);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(bytes, size);
    GElf_Phdr part;
    for (int index = 0; gelf_getphdr(elf, index, &part); index++)
        if (part.p_type == PT_LOAD && part.p_offset < size)
            g_checksum_update(digest, (const guchar *)bytes + part.p_offset,
                              MIN(part.p_filesz, size - part.p_offset));
    elf_end(elf);
}

static char *digest_plugin(const char *library, GError **error)
{
    g_autofree char *path = g_build_filename(library, "selprof.so", NULL);
    g_autoptr(GMappedFile) plugin = g_mapped_file_new(path, false, error);
    if (!plugin)
        return NULL;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    add_plugin(digest, plugin);
    return g_strndup(g_checksum_get_string(digest), DIGEST_DIGITS);
}

/* Comments and blank lines are left out. */
static char *digest_rules(const struct selection *selection)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    for (size_t index = 0; index < selection_rule_count(selection); index++) {
        const char *text = selection_rule_at(selection, index)->text;
        g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
    }
    return g_strndup(g_checksum_get_string(digest), DIGEST_DIGITS);
}

/* Whether the shell, Make and the linker all take it as it stands. */
static bool is_plain(const char *path)
{
    for (; *path; path++)
        if (!g_ascii_isalnum(*path) && !strchr("/._-+@~", *path) && !(*path & 0x80))
            return false;
    return true;
}

/* No quoting survives both $(selprof flags) and a Makefile, so an awkward path is replaced by a
 * link to it in the user's cache. */
static char *plain_path(const char *path, GError **error)
{
    if (is_plain(path))
        return g_strdup(path);
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "selprof", NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, path, -1);
    g_autofree char *link = g_build_filename(folder, name, NULL);
    bool usable = is_plain(link) && g_path_is_absolute(link);
    if (usable && !g_mkdir_with_parents(folder, 0700) && (!symlink(path, link) || errno == EEXIST))
        return g_steal_pointer(&link);
    fail(error,
         "'%s' has characters that a shell would split or expand, and no link to it can be made "
         "in '%s' (%s); move it, or set XDG_CACHE_HOME to a plainly named folder",
         path, folder, usable ? g_strerror(errno) : "that path is no better");
    return NULL;
}

/* Own probes need it only in firmware, where it keeps them from calling themselves. */
static bool needs_runtime(const struct selection *selection, const char *library)
{
    if (strstr(strrchr(library, '/'), "-none-eabi"))
        return true;
    bool has_own_probes = false;
    for (size_t index = 0; index < selection_rule_count(selection); index++)
        has_own_probes |= selection_rule_at(selection, index)->probes != NULL;
    return !has_own_probes || selection_uses_runtime(selection);
}

static int print_flags(char **operands, GError **error)
{
    if (g_strv_length(operands) != 1) {
        fail(error, "name one selection file, as in `selprof flags hot.sel`");
        return STATUS_ERROR;
    }
    g_autoptr(Selection) selection = command_read_selection(operands[0], error);
    g_autofree char *file = selection ? installation_resolve(operands[0], error) : NULL;
    g_autofree char *library = file ? installation_library(compiler, error) : NULL;
    g_autofree char *digest = library ? digest_plugin(library, error) : NULL;
    g_autofree char *plain_file = digest ? plain_path(file, error) : NULL;
    g_autofree char *plain_library = plain_file ? plain_path(library, error) : NULL;
    g_autofree char *headers = library ? path_beside(library, 3, "include/selprof") : NULL;
    g_autofree char *plain_headers = plain_library ? plain_path(headers, error) : NULL;
    if (!plain_headers)
        return STATUS_ERROR;
    if (!selection_rule_count(selection))
        fprintf(stderr, "selprof: the selection has no rules, so nothing will be probed\n");
    printf("-fplugin=%s/selprof.so -fplugin-arg-selprof-select=%s -fplugin-arg-selprof-digest=%s ",
           plain_library, plain_file, digest);
    /* A build tool sees that this changes. A compiler cache goes on to the preprocessor's output,
     * where the plugin shows only the rules that matter to the file. */
    g_autofree char *rules = digest_rules(selection);
    printf("-USELPROF_RULES_%s ", rules);
    if (needs_runtime(selection, library))
        printf("-specs=%s/selprof.specs -fplugin-arg-selprof-runtime=%s ", plain_library,
               plain_library);
    printf("-idirafter%s -L%s\n", plain_headers, plain_library);
    return STATUS_SUCCESS;
}

const struct command flags_command = {
    .name = "flags",
    .operands = "FILE",
    .summary = "Check a selection file, and print the compiler flags that apply it",
    .details = "Give the flags to the compiler both when it compiles and when it links.\n\n"
               "Example:\n"
               "  make CC=\"gcc $(selprof flags hot.sel)\"\n",
    .options =
        (const GOptionEntry[]){
            {"cc", 0, 0, G_OPTION_ARG_FILENAME, &compiler, "The GCC to be used (default: gcc)",
             "COMPILER"},
            {0},
        },
    .run = print_flags,
};
