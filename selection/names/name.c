#include "selection/names/name.h"

#include "selection/base/memory.h"
#include "selection/names/signature.h"

#include <limits.h>
#include <stdlib.h>

/* A name cut into its parts. The pointers are into the name. */
struct parts {
    struct token_list tokens;
    struct signature signature;
    const char *start, *end; /* of the qualified name */
    const char *scope_end, *base;
};

static struct parts split(const char *name)
{
    struct parts parts = {.tokens = token_list_read(name), .start = name};
    const struct signature *signature = &parts.signature;
    parts.signature = signature_find(parts.tokens);
    /* Only a parameter list shows that what stands before a blank is a return type. */
    if (signature->parameters && signature->name < signature->name_end) {
        parts.start = signature->name->source;
    } else {
        parts.signature.name = parts.tokens.first;
        parts.signature.name_end = parts.tokens.end;
        parts.signature.parameters = NULL;
    }
    parts.end = signature->name_end->source;

    parts.scope_end = parts.base = parts.start;
    const struct token *end = signature->conversion ? signature->conversion : signature->name_end;
    for (struct token *token = signature->name; token < end; token = token_after(token)) {
        if (token->kind == TOKEN_SCOPE && token + 1 <= signature->name_end) {
            parts.scope_end = token->source;
            parts.base = token[1].source;
        }
    }
    return parts;
}

/* Frees the parts, and returns a copy of one of them. */
static char *take(struct parts *parts, const char *start, const char *end)
{
    token_list_free(parts->tokens);
    return selection_format("%.*s", (int)(end - start), start);
}

char *name_qualified(const char *name)
{
    struct parts parts = split(name);
    return take(&parts, parts.start, parts.end);
}

char *name_scope(const char *name)
{
    struct parts parts = split(name);
    return take(&parts, parts.start, parts.scope_end);
}

char *name_base(const char *name)
{
    struct parts parts = split(name);
    return take(&parts, parts.base, parts.end);
}

/* The end of the parameter list and its qualifiers, or of the name if it has no list. */
static const char *parameters_end(const struct parts *parts)
{
    struct token *parameters = parts->signature.parameters;
    return parameters ? signature_after_parameters(parameters)->source : parts->end;
}

char *name_within(const char *scope, const char *name)
{
    struct parts parts = split(name);
    int length = (int)(parameters_end(&parts) - parts.start);
    token_list_free(parts.tokens);
    return selection_format("%s::%.*s", scope, length, parts.start);
}

static void append_without_abi_tags(struct text_buffer *buffer, const char *text, const char *end)
{
    const char *kept = text;
    for (const char *close; text < end; text++) {
        if (*text == '[' && starts_with(text, "[abi:") &&
            (close = memchr(text, ']', (size_t)(end - text)))) {
            text_buffer_append(buffer, kept, (size_t)(text - kept));
            text = close;
            kept = close + 1;
        }
    }
    text_buffer_append(buffer, kept, (size_t)(end - kept));
}

/* A typedef such as std::string also gives '<' tokens, which the name does not spell. */
static bool is_spelt_angle(const struct token *token)
{
    return (token->kind == '<' || token->kind == '>') && token->partner &&
           *token->source == token->kind;
}

/* Appends the qualified name without ABI tags. Each list of template arguments that lies within
 * `kept_levels` others becomes `replacement`. */
static void append_folded(struct text_buffer *buffer, const struct parts *parts,
                          unsigned kept_levels, const char *replacement)
{
    const char *written = parts->start;
    unsigned level = 0;
    for (const struct token *token = parts->signature.name; token < parts->signature.name_end;
         token++) {
        if (!is_spelt_angle(token))
            continue;
        if (token->kind == '>') {
            level--;
        } else if (level < kept_levels) {
            level++;
        } else {
            /* The demangler puts a blank between "operator<" and its arguments. */
            bool drops_blank = !*replacement && token->after_blank && token->source > written;
            append_without_abi_tags(buffer, written, token->source - drops_blank);
            text_buffer_append(buffer, replacement, strlen(replacement));
            token = token->partner;
            written = token->source + 1;
        }
    }
    append_without_abi_tags(buffer, written, written < parts->end ? parts->end : written);
}

char *name_short(const char *name)
{
    struct parts parts = split(name);
    struct text_buffer buffer = {0};
    append_folded(&buffer, &parts, 0, "");
    token_list_free(parts.tokens);
    return buffer.text;
}

static const char *previous_character(const char *start, const char *text)
{
    do
        text--;
    while (text > start && continues_character(*text));
    return text;
}

/* The end of a qualified name says most. Cuts at a "::" outside parentheses where it can. */
static char *keep_end(const char *name, unsigned width, unsigned (*width_of)(const char *text))
{
    const char *kept = name + strlen(name), *separator = NULL;
    int depth = 0;
    while (kept > name && width_of(previous_character(name, kept)) < width) {
        kept = previous_character(name, kept);
        depth += (*kept == ')') - (*kept == '(');
        if (!depth && starts_with(kept, "::"))
            separator = kept;
    }
    return selection_format("*%s", separator ? separator : kept + strspn(kept, ":"));
}

char *name_fitted(const char *name, unsigned width, unsigned (*width_of)(const char *text))
{
    /* Parameters stay whole or go, since in their list `*` is a pointer and not a wildcard. */
    static const struct form {
        unsigned template_levels;
        bool has_parameters;
    } forms[] = {{UINT_MAX, true}, {1, true}, {0, true}, {1, false}, {0, false}};

    if (width_of(name) <= width)
        return selection_format("%s", name);
    struct parts parts = split(name);
    struct text_buffer buffer = {0};
    /* Without its own list, "operator void (*)()" would seem to end in one. */
    bool needs_parameters =
        parts.signature.conversion && parts.end > parts.start && parts.end[-1] == ')';
    bool fits = false;
    for (const struct form *form = forms; !fits && form < forms + COUNT_OF(forms); form++) {
        buffer.length = 0;
        append_folded(&buffer, &parts, form->template_levels, "<*>");
        if (form->has_parameters || needs_parameters)
            text_buffer_append(&buffer, parts.end, (size_t)(parameters_end(&parts) - parts.end));
        fits = width_of(buffer.text) <= width;
    }
    token_list_free(parts.tokens);
    if (fits)
        return buffer.text;
    char *end = keep_end(buffer.text, width, width_of);
    free(buffer.text);
    return end;
}
