#include "cli/import/prototype.h"

size_t prototype_type_word(const char *text)
{
    static const char *const words[] = {"void",   "bool",     "char",   "short",   "int",
                                        "long",   "float",    "double", "signed",  "unsigned",
                                        "const",  "volatile", "static", "virtual", "constexpr",
                                        "struct", NULL};
    struct slice word = {text, word_length(text)};
    return slice_is_among(word, words) ? word.length : 0;
}

const char *prototype_closing(const char *open)
{
    char close = *open == '(' ? ')' : '>';
    size_t depth = 0;
    for (const char *next = open; *next; next++) {
        depth += *next == *open;
        if (*next == close && !--depth)
            return next;
    }
    return NULL;
}

/* An operator's symbol counts as part of the word, so that its brackets open nothing. */
static const char *after_word(Prototype *prototype, const char *text)
{
    struct slice word = {text, word_length(text)};
    const char *end = text + word.length;
    if (!slice_is(word, "operator"))
        return end;
    prototype->is_conversion = *end == ' ';
    return end + (starts_with(end, "()") ? 2 : strspn(end, "<>=,+-*/%&|^~![]"));
}

/* Returns the start of the parameter list or the end of the text, and moves *name past a type. */
static const char *find_list(Prototype *prototype, const char **name)
{
    size_t depth = 0;
    for (const char *next = *name;; next++) {
        while (is_word_character(*next))
            next = after_word(prototype, next);
        if (!*next)
            return next;
        if (*next == '<' || depth) {
            depth += (*next == '<') - (*next == '>');
        } else if (*next == '(') {
            const char *close = prototype_closing(next);
            if (!close || !starts_with(close + 1, "::"))
                return next;
            next = close;
        } else if (*next == ' ' && !prototype->is_conversion) {
            next += strspn(next + 1, "*&");
            *name = next + 1;
        } else if (strchr(",);=.@/", *next) || (*next == '>' && !is_wildcard(**name))) {
            prototype->has_stray = true;
        }
    }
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
    const char *name = text, *open = find_list(&prototype, &name);
    if (name == text && (typed || *open))
        name = after_joined_type(name);
    prototype.type = g_strndup(text, name - text);
    prototype.name = g_strndup(name, open - name);
    if (*open) {
        const char *close = prototype_closing(open);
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
