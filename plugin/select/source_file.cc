#include "plugin/select/source_file.h"

#include "abi/catalog.h"
#include "plugin/support/hash.h"

namespace
{

/* Absolute, and without "." or "..", but with links as the build named them. */
char *tidy_path(const char *path)
{
    char *whole = IS_ABSOLUTE_PATH(path) ? xstrdup(path) : concat(getpwd(), "/", path, NULL);
    char *end = whole;
    for (const char *part = whole; *part;) {
        size_t length = 1 + strcspn(part + 1, "/");
        if (length == 3 && strncmp(part, "/..", length) == 0) {
            while (end > whole && *--end != '/')
                continue;
        } else if (strncmp(part, "/.", length) != 0) {
            memmove(end, part, length);
            end += length;
        }
        part += length;
    }
    *end = '\0';
    return whole;
}

/* Null if no option maps the path. A relative result starts with "./", since a rule's file glob
 * expects a slash before the first folder. */
char *mapped_path(const char *path)
{
    const char *mapped = remap_debug_filename(path);
    if (strcmp(mapped, path) == 0)
        return nullptr;
    bool has_root = IS_ABSOLUTE_PATH(mapped) || strncmp(mapped, "./", 2) == 0;
    return concat(has_root ? "" : "./", mapped, NULL);
}

/* After #line, or with preprocessed input, there may be no such file. */
FILE *open_source(const source_file &file)
{
    struct stat status;
    bool is_file = stat(file.resolved, &status) == 0 && S_ISREG(status.st_mode);
    return is_file ? fopen(file.resolved, "rb") : nullptr;
}

} // namespace

source_file source_file_named(const char *path)
{
    static id_map<source_file> *files = new id_map<source_file>;
    bool is_known;
    source_file &file = files->get_or_insert(hasher().add_text(path).result(), &is_known);
    if (!is_known) {
        char *resolved = lrealpath(path);
        file = {tidy_path(path), tidy_path(resolved), nullptr};
        free(resolved);
        file.mapped = mapped_path(file.resolved);
        if (!file.mapped)
            file.mapped = mapped_path(file.spelled);
    }
    return file;
}

uint64_t header_id(const source_file &header)
{
    static id_map<uint64_t> *ids = new id_map<uint64_t>;
    bool is_known;
    uint64_t &id = ids->get_or_insert(hasher().add_text(header.resolved).result(), &is_known);
    if (is_known)
        return id;

    FILE *contents = open_source(header);
    hasher hash;
    hash.add_text(contents ? lbasename(header.recorded()) : header.recorded());
    if (contents) {
        for (uint64_t word = 0; fread(&word, 1, sizeof word, contents); word = 0)
            hash.add(word);
        fclose(contents);
    }
    return id = hash.result();
}

uint64_t digest_of(const source_file &file)
{
    static id_map<uint64_t> *digests = new id_map<uint64_t>;
    bool is_known;
    uint64_t &digest = digests->get_or_insert(hasher().add_text(file.resolved).result(), &is_known);
    if (is_known)
        return digest;
    digest = 0;
    if (FILE *contents = open_source(file)) {
        for (int byte; (byte = getc(contents)) != EOF;)
            digest = selprof_digest(digest, byte);
        fclose(contents);
    }
    return digest;
}
