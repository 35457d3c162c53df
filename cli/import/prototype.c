#include "cli/import/prototype.h"

#include "selection/names/token.h"

size_t prototype_type_word(const char *text)
{
    static const char *const words[] = {"void",   "bool",     "char",   "short",   "int",
                                        "long",   "float",    "double", "signed",  "unsigned",
                                        "const",  "volatile", "static", "virtual", "constexpr",
                                        "struct", NULL};
    struct slice word = {text, word_length(text)};
    return slice_is_among(word, words) ? word.length : 0;
}

static bool is_stray(const struct token *token, const char *name)
{
    if (token->kind == '>')
        return !is_wildcard(*name);
    return token->kind < TOKEN_WORD && strchr(",);=.@/", token->kind);
}

/* Returns the token that opens the parameter list, or the end. Moves *name past a type. */
static struct token *find_list(Prototype *prototype, struct token_list tokens, const char **name)
{
    for (struct token *token = tokens.first; token < tokens.end; token = token_after(token)) {
        if (token->after_blank && !prototype->is_conversion)
            *name = token->source + strspn(token->source, "*&");
        if (token_is(token, "operator") || token->kind == TOKEN_OPERATOR)
            prototype->is_conversion = token->source[strlen("operator")] == ' ';
        /* A list that "::" follows belongs to an enclosing function. */
        if (token->kind == '(' && (!token->partner || token->partner[1].kind != TOKEN_SCOPE))
            return token;
        if (token->kind == '<' && !token->partner)
            break;
        prototype->has_stray |= is_stray(token, *name);
    }
    return tokens.end;
}

/* People write "void?name" and "void*name" to spare escaping a blank. */
static const char *after_joined_type(const char *name)
{
    for (size_t length; (length = prototype_type_word(name)) && is_wildcard(name[length]);) {
        const char *after = name + length + strspn(name + length, WILDCARDS);
        name = after[-1] == GLOB_ANY_RUN ? after - 1 : after;
    }
    return name;
}

Prototype prototype_read(const char *glob, bool typed)
{
    const char *bindings = strstr(glob, " [with ");
    g_autofree char *text = bindings ? g_strndup(glob, bindings - glob) : g_strdup(glob);
    Prototype prototype = {.has_bindings = bindings};
    const char *name = text;
    struct token_list tokens = token_list_read(text);
    const struct token *list = find_list(&prototype, tokens, &name);
    const char *open = list->source, *close = list->partner ? list->partner->source : NULL;
    token_list_free(tokens);
    if (name == text && (typed || *open))
        name = after_joined_type(name);
    prototype.type = g_strndup(text, name - text);
    prototype.name = g_strndup(name, open - name);
    if (*open) {
        prototype.list = close ? g_strndup(open + 1, close - open - 1) : g_strdup(open + 1);
        prototype.tail = close ? g_strdup(close + 1) : NULL;
    }
    return prototype;
}

void prototype_clear(Prototype *prototype)
{
    g_free(prototype->type);
    g_free(prototype->name);
    g_free(prototype->list);
    g_free(prototype->tail);
}
