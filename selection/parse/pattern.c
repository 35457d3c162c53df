#include "selection/parse/pattern.h"

#include "selection/names/canonical.h"
#include "selection/names/symbol.h"
#include "selection/names/type.h"

#include <stdlib.h>

/* Cuts the suffix off a symbol that has a dot of its own, and tells whether the glob is one. */
static bool is_dotted_symbol(char *glob)
{
    if (!symbol_is_mangled(glob) && !symbol_is_fortran(glob))
        return false;
    size_t length = symbol_without_suffix(glob).length;
    if (strpbrk(glob, " (") || !memchr(glob, '.', length))
        return false;
    glob[length] = '\0';
    return true;
}

/* Cuts off gdb's semicolon, nm's symbol version and the suffix of a clone. */
static void cut_suffixes(char *glob, size_t length)
{
    if (length && glob[length - 1] == ';')
        glob[length - 1] = '\0';
    char *version = strchr(glob, '@');
    if (version && !strpbrk(version, " ()}"))
        *version = '\0';
    char *suffix = glob + word_length(glob);
    if (suffix > glob && symbol_is_clone_suffix(suffix))
        *suffix = '\0';
}

static bool is_wildcard_token(const struct token *token)
{
    return token->kind == GLOB_ANY_RUN || token->kind == GLOB_ANY_ONE;
}

static void make_literal(struct token *wildcard)
{
    wildcard->text.start = wildcard->kind == GLOB_ANY_RUN ? "*" : "?";
    wildcard->kind = (unsigned char)*wildcard->text.start;
}

/* Where a star can be a pointer: behind a type, and not before more of a name. */
static bool can_be_pointer(const struct token *star)
{
    int before = star[-1].kind;
    bool after_type = before == TOKEN_WORD || before == '>' || before == '}' || before == '*';
    return after_type && (star[1].kind != TOKEN_WORD || token_qualifier(star + 1)) &&
           star[1].kind != TOKEN_SCOPE;
}

/* Turns wildcards into pointers where they must be. That is in a parameter list and, if the
 * pattern ends in one, in its other types too: "Vec<char*>::push(char*)". */
static void resolve_stars(const struct signature *signature, struct token *end)
{
    const struct token *list_end = NULL;
    for (struct token *token = signature->name; token < end; token++) {
        if (!list_end && token->kind == '(' && token->partner > token + 2)
            list_end = token->partner;
        else if (token == list_end)
            list_end = NULL;
        if (!is_wildcard_token(token))
            continue;
        bool in_type = token->enclosing != signature->name->enclosing ||
                       (signature->conversion && token > signature->conversion + 1);
        bool whole_argument = token[-1].kind == '<' || token[-1].kind == ',';
        bool declarator = token[-1].kind == '(' && token[1].kind == ')' &&
                          (token[2].kind == '(' || token[2].kind == '[');
        if ((list_end && !whole_argument) || declarator ||
            (signature->parameters && in_type && token->kind == GLOB_ANY_RUN &&
             can_be_pointer(token)))
            make_literal(token);
    }
}

static bool is_bracket(const struct token *token)
{
    return token->kind < TOKEN_WORD && strchr("()[]{}<>", token->kind);
}

static bool belongs_in_name(const struct token *token)
{
    switch (token->kind) {
    case TOKEN_SCOPE:
        return token[1].kind != TOKEN_END && token[1].kind != TOKEN_SCOPE;
    case '&':
        return token[-1].kind == ')' || token[-1].kind == '&' || token_qualifier(token - 1);
    case TOKEN_WORD:
    case TOKEN_OPERATOR:
    case '~':
    case '*':
    case '(':
    case '<':
    case '{':
        return true;
    default:
        return is_wildcard_token(token);
    }
}

/* As in "operator bool cuont". */
static bool has_word_after_conversion(const struct signature *signature)
{
    const struct token *last = signature->name_end - 1, *before = last - 1;
    bool type_goes_on = before == signature->conversion || before->kind == '"' ||
                        before->kind == TOKEN_SCOPE || type_continues_with(last) ||
                        (token_qualifier(before) && before - 1 == signature->conversion);
    return last->kind == TOKEN_WORD && last->after_blank && !type_goes_on;
}

/* As in "parse(int) lex(int)". */
static bool follows_other_signature(const struct signature *signature)
{
    static const char *const type_makers[] = {"decltype", "typeof",        "__typeof__", "__vector",
                                              "_BitInt",  "__attribute__", NULL};
    const struct token *before = signature->name - 1;
    return before->kind == ')' && !slice_is_among(before->partner[-1].text, type_makers);
}

static enum pattern_error check_brackets(struct token_list tokens, struct signature *signature,
                                         char *bad_character)
{
    const struct token *unpaired_angle = NULL;
    bool has_wildcard = false;
    for (const struct token *token = tokens.first; token < tokens.end; token++) {
        has_wildcard |= is_wildcard_token(token);
        if (!is_bracket(token) || token->partner)
            continue;
        *bad_character = (char)token->kind;
        if (token->kind != '<' && token->kind != '>')
            return PATTERN_UNPAIRED_BRACKET;
        unpaired_angle = token;
    }
    /* A whole signature may hold comparisons, and a wildcard may stand for the other bracket. */
    if (!unpaired_angle || signature->parameters)
        return PATTERN_OK;
    if (!has_wildcard)
        return PATTERN_UNPAIRED_BRACKET;
    *signature = (struct signature){.name = tokens.first, .name_end = tokens.end};
    return PATTERN_OK;
}

static enum pattern_error check(struct token_list tokens, struct signature *signature,
                                char *bad_character)
{
    *bad_character = '\0';
    enum pattern_error error = check_brackets(tokens, signature, bad_character);
    bool has_unpaired_angle = *bad_character;
    if (error)
        return error;

    /* Return types hold all manner of expressions, but never a bare comma. */
    struct token *end = signature->conversion ? signature->conversion : signature->name_end;
    for (struct token *token = tokens.first; token < end && !has_unpaired_angle;
         token = token_after(token)) {
        if (signature->parameters ? token->kind == ',' : !belongs_in_name(token)) {
            *bad_character = *token->text.start;
            return PATTERN_STRAY_CHARACTER;
        }
    }
    if (!signature->parameters &&
        (signature->name > tokens.first + (tokens.first->kind == TOKEN_SCOPE) ||
         (signature->conversion && has_word_after_conversion(signature))))
        return PATTERN_TWO_NAMES;
    if (!has_unpaired_angle && follows_other_signature(signature))
        return PATTERN_TWO_NAMES;
    return signature->name < signature->name_end ? PATTERN_OK : PATTERN_NAMELESS;
}

static const char *print_into(struct text_pool *pool, struct token *first, struct token *end,
                              const char *suffix)
{
    char *text = canonical_print(first, end);
    char *glob = text_pool_take(pool, strlen(text) + strlen(suffix) + 1);
    memcpy(stpcpy(glob, text), suffix, strlen(suffix) + 1);
    free(text);
    return glob;
}

static void compile_signature(struct pattern *pattern, struct token_list tokens,
                              const struct signature *signature, struct text_pool *pool)
{
    resolve_stars(signature, tokens.end);
    type_respell_all(tokens, signature);

    /* GCC's diagnostics call a lambda by the name of its class. */
    const struct token *last = signature->name_end - 1;
    bool is_lambda = last->kind == '}' && last->partner && token_is(last->partner + 1, "lambda");
    pattern->name =
        print_into(pool, signature->name, signature->name_end, is_lambda ? "::operator()" : "");
    if (signature->parameters)
        pattern->parameters =
            print_into(pool, signature->parameters, token_after(signature->parameters), "");
    pattern->qualifiers = signature->qualifiers;
}

enum pattern_error pattern_compile(struct pattern *pattern, struct slice source,
                                   struct text_pool *pool, char *bad_character)
{
    char *glob = text_pool_take(pool, source.length + 1);
    size_t length = glob_compile(glob, source);
    *pattern = (struct pattern){.name = glob};
    if (length && (canonical_is_plain(glob) || is_dotted_symbol(glob)))
        return PATTERN_OK;

    cut_suffixes(glob, length);
    struct token_list tokens = token_list_read(glob);
    struct signature signature = signature_find(tokens);
    enum pattern_error error = check(tokens, &signature, bad_character);
    if (!error)
        compile_signature(pattern, tokens, &signature, pool);
    token_list_free(tokens);
    return error;
}

const char *pattern_compile_file(struct slice source, struct text_pool *pool)
{
    char *glob = text_pool_take(pool, source.length + 4);
    char *path = glob + 2;
    glob_compile(path, source);

    /* A relative glob may start at any folder, so leading "." and ".." are dropped. */
    char *end = glob;
    if (*path != '/')
        *end++ = GLOB_ANY_RUN;
    *end++ = '/';
    const char *root = end;
    while (*path) {
        struct slice part = {path, strcspn(path, "/")};
        size_t length = part.length + (path[part.length] == '/');
        path += length;
        if (slice_is(part, "..")) {
            end -= end > root;
            while (end > root && end[-1] != '/')
                end--;
        } else if (part.length && !slice_is(part, ".")) {
            end = (char *)memmove(end, part.start, length) + length;
        }
    }
    if (end[-1] == '/')
        *end++ = GLOB_ANY_RUN;
    *end = '\0';
    return glob;
}
