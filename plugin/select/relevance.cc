#include "plugin/select/relevance.h"

#include "plugin/select/choice.h"
#include "plugin/support/hash.h"

namespace
{

/* A demangled name can have these, though no source spells them. */
constexpr char unspelled_words[] =
    "operator lambda anonymous namespace unnamed type default arg abi decltype nullptr_t auto void "
    "bool char wchar_t char8_t char16_t char32_t short int long signed unsigned __int128 float "
    "double const volatile noexcept true false std allocator basic_string initializer_list ";

/* Texts with a blank after each word. */
struct vocabulary {
    auto_vec<char> identifiers;
    auto_vec<char> literals; /* a function may have its symbol from one, by an asm label */
    auto_vec<char> files;    /* their base names */
};

void append(auto_vec<char> &text, const char *word)
{
    for (; *word; word++)
        text.safe_push(*word);
    text.safe_push(' ');
}

void add_literals(auto_vec<char> &literals, const char *path)
{
    struct stat status;
    FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "r") : nullptr;
    char *line = nullptr;
    for (size_t capacity = 0; file && getline(&line, &capacity, file) >= 0;) {
        char *first = strchr(line, '"'), *last = strrchr(line, '"');
        if (first == last || strncmp(line, "#include", strlen("#include")) == 0)
            continue;
        *last = '\0';
        append(literals, first);
    }
    free(line);
    if (file)
        fclose(file);
}

void add_files(vocabulary &words)
{
    hash_set<const char *, false, nofree_string_hash> seen;
    for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
        const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
        const char *path = LINEMAP_FILE(map);
        if (seen.add(path) || strcmp(path, selection_path()) == 0)
            continue;
        char *resolved = lrealpath(path);
        append(words.files, lbasename(path));
        append(words.files, lbasename(resolved));
        free(resolved);
        if (!LINEMAP_SYSP(map))
            add_literals(words.literals, path);
    }
}

int add_identifier(cpp_reader *, hashnode node, const void *identifiers)
{
    append(*static_cast<auto_vec<char> *>(const_cast<void *>(identifiers)),
           reinterpret_cast<const char *>(HT_STR(node)));
    return true;
}

bool is_in_word(char character)
{
    return ISIDNUM(character) || character == '$';
}

/* Whether the file may have the last word of the name, before any arguments or parameters. */
bool could_match_name(const selection_rule &rule, const vocabulary &words)
{
    const char *pattern = rule.pattern;
    size_t end = strcspn(pattern, "(<[{");
    for (size_t i = 0; i < end; i++)
        if (!is_in_word(pattern[i]) && !strchr(":*?~", pattern[i]))
            return true;
    while (end && !is_in_word(pattern[end - 1]))
        end--;
    size_t start = end;
    while (start && is_in_word(pattern[start - 1]))
        start--;
    /* A mangled name, and a number in one or in a template's arguments, stand in no source. */
    if (start == end || strstr(pattern, "_Z") || strstr(pattern, "operator") ||
        ISDIGIT(pattern[start]))
        return true;
    char *word = xstrndup(pattern + start, end - start);
    bool is_found = strstr(words.literals.address(), word) ||
                    (rule.has_wildcard ? strstr(unspelled_words, word) ||
                                             strstr(words.identifiers.address(), word)
                                       : maybe_get_identifier(word) != NULL_TREE);
    free(word);
    return is_found;
}

bool could_match_file(const char *glob, const vocabulary &words)
{
    const char *name = glob ? lbasename(glob) : "";
    return !strchr(name, '.') || strpbrk(name, "*?[\\") || strstr(words.files.address(), name);
}

/* Hooks and callees concern other functions than those that a file defines. */
bool reaches_further(const selection_rule &rule)
{
    return rule.calls || rule.probes || rule.counter;
}

} // namespace

uint64_t digest_of_relevant_rules()
{
    vocabulary words;
    ht_forall(ident_hash, add_identifier, &words.identifiers);
    add_files(words);
    words.identifiers.safe_push('\0');
    words.literals.safe_push('\0');
    words.files.safe_push('\0');
    const cpp_options *options = cpp_get_options(parse_in);
    bool has_seen_all_words = !options->directives_only && !options->traditional;

    const selection *rules = loaded_selection();
    hasher digest;
    digest.add(selection_uses_runtime(rules));
    for (size_t i = 0; i < selection_rule_count(rules); i++) {
        const selection_rule &rule = *selection_rule_at(rules, i);
        if (!has_seen_all_words || reaches_further(rule) ||
            (could_match_name(rule, words) &&
             could_match_file(selection_file_glob(rules, i), words)))
            digest.add_text(rule.text);
    }
    return digest.result();
}
