#include "cli/read/binary.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gelf.h>
#include <unistd.h>

#include "cli/read/catalog.h"

/* GCC defines it in an object that has no machine code yet. */
#define LTO_ONLY_SYMBOL "__gnu_lto_slim"

/* libelf does not know this kind of archive, which Meson makes. */
#define THIN_ARCHIVE_MAGIC "!<thin>\n"

/* What the C library and GCC link into every program, and the bounds of selprof's sections. */
static const char *const start_up_symbols[] = {"_start",
                                               "_init",
                                               "_fini",
                                               "_dl_relocate_static_pie",
                                               "call_weak_fn",
                                               "__libc_start_main",
                                               "__libc_csu_*",
                                               "__gmon_start__",
                                               "__cxa_finalize",
                                               "frame_dummy",
                                               "__do_global_dtors_aux",
                                               "register_tm_clones",
                                               "deregister_tm_clones",
                                               "_ITM_*TMCloneTable",
                                               "__start_selprof_*",
                                               "__stop_selprof_*"};

struct binary_reader {
    const char *path;
    const struct binary_visitor *visitor;
    GError **error;
};

static bool damaged(const struct binary_reader *reader)
{
    return fail(reader->error, "%s: the file is damaged (%s); build it again", reader->path,
                elf_errmsg(-1));
}

static bool read_catalog(const struct binary_reader *reader, const Elf_Data *data)
{
    g_autoptr(GArray) entries = catalog_parse(data->d_buf, data->d_size);
    if (!entries)
        return fail(reader->error,
                    "%s: its " SELPROF_CATALOG_SECTION " section is damaged, or from another "
                    "version of selprof; build it again",
                    reader->path);
    reader->visitor->catalog(reader->visitor->context, entries);
    return true;
}

static bool is_start_up(const char *symbol)
{
    g_autofree char *unversioned = g_strndup(symbol, strcspn(symbol, "@"));
    for (unsigned index = 0; index < G_N_ELEMENTS(start_up_symbols); index++)
        if (!fnmatch(start_up_symbols[index], unversioned, 0))
            return true;
    return false;
}

static bool read_symbols(const struct binary_reader *reader, Elf *elf, Elf_Data *data, size_t names)
{
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(data, index, &symbol); index++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        if (!name || !*name)
            continue;
        if (g_str_equal(name, LTO_ONLY_SYMBOL))
            return fail(reader->error,
                        "%s: with -flto, code is made only when linking; name the linked program "
                        "or library",
                        reader->path);
        int type = GELF_ST_TYPE(symbol.st_info);
        bool defined = symbol.st_shndx != SHN_UNDEF;
        bool is_code =
            type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && !defined);
        if (is_code && !is_start_up(name))
            reader->visitor->symbol(reader->visitor->context, name, defined);
    }
    return true;
}

static bool read_object(const struct binary_reader *reader, Elf *elf)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names))
        return damaged(reader);
    if (!elf_nextscn(elf, NULL))
        return fail(reader->error,
                    "%s: it has no sections, so it is cut off or fully stripped; name the file "
                    "as it was linked",
                    reader->path);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return damaged(reader);
        bool symbols = header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM;
        bool catalog = header.sh_type == SHT_PROGBITS && header.sh_size &&
                       !g_strcmp0(elf_strptr(elf, names, header.sh_name), SELPROF_CATALOG_SECTION);
        if (!symbols && !catalog)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (!data)
            return damaged(reader);
        if (!(catalog ? read_catalog(reader, data)
                      : read_symbols(reader, elf, data, header.sh_link)))
            return false;
    }
    return true;
}

static bool read_archive(const struct binary_reader *reader, int descriptor, Elf *archive)
{
    bool ok = true;
    Elf_Cmd next = ELF_C_READ_MMAP;
    for (Elf *member; ok && (member = elf_begin(descriptor, next, archive)); elf_end(member)) {
        ok = elf_kind(member) != ELF_K_ELF || read_object(reader, member);
        next = elf_next(member);
    }
    return ok;
}

static bool is_thin_archive(Elf *elf)
{
    size_t size;
    const char *bytes = elf_rawfile(elf, &size);
    return bytes && size >= SARMAG && !memcmp(bytes, THIN_ARCHIVE_MAGIC, SARMAG);
}

bool binary_read(const char *path, const struct binary_visitor *visitor, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        return fail(error, "%s: %s", path, g_strerror(errno));
    struct binary_reader reader = {path, visitor, error};
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    bool ok;
    if (elf_kind(elf) == ELF_K_ELF)
        ok = read_object(&reader, elf);
    else if (elf_kind(elf) == ELF_K_AR)
        ok = read_archive(&reader, descriptor, elf);
    else if (is_thin_archive(elf))
        ok = fail(error,
                  "%s: a thin archive holds no code; name its objects, which `ar t` lists, or "
                  "the linked program",
                  path);
    else
        ok = fail(error,
                  "%s: not an ELF file or an archive of them; name the program, library or "
                  "object itself, not a script that wraps it",
                  path);
    elf_end(elf);
    close(descriptor);
    return ok;
}

GBytes *binary_section(const char *path, const char *name, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size, names = 0;
    if (!g_file_get_contents(path, &bytes, &size, error))
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(bytes, size);
    elf_getshdrstrndx(elf, &names);
    GBytes *found = NULL;
    for (Elf_Scn *section = NULL; !found && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const Elf_Data *data;
        if (gelf_getshdr(section, &header) &&
            !g_strcmp0(elf_strptr(elf, names, header.sh_name), name) &&
            (data = elf_getdata(section, NULL)) && data->d_buf)
            found = g_bytes_new(data->d_buf, data->d_size);
    }
    elf_end(elf);
    if (!found)
        fail(error,
             "%s: it has no section %s; name the ELF file that was linked with selprof's flags",
             path, name);
    return found;
}
