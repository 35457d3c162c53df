#include "cli/formats/html/cxx_name.h"

#include <stdbool.h>

#include "selection/names/signature.h"

static void append_token(GString *text, const struct token *token)
{
    bool is_word = token->kind == TOKEN_WORD || token->kind == TOKEN_OPERATOR;
    if (text->len && token->after_blank && (is_word || token->kind == '('))
        g_string_append_c(text, ' ');
    if (token->kind == TOKEN_OPERATOR)
        g_string_append(text, "operator");
    if (token_is(token, "basic_string") && token[1].kind == '<' && token_is(token + 2, "char"))
        g_string_append(text, "string");
    else
        g_string_append_len(text, token->text.start, token->text.length);
}

/* Appends one token, and returns the next. It leaves out template arguments, and the parameters of
 * a lambda or of a function that is a scope. */
static struct token *append_folded(GString *text, struct token *token)
{
    bool opens_list = token->kind == '(' && token_opens(token);
    if ((token->kind == '<' && token_opens(token)) || (opens_list && token_is(token - 1, "lambda")))
        return token_after(token);
    if (opens_list && signature_after_parameters(token)->kind == TOKEN_SCOPE) {
        g_string_append(text, "()");
        return signature_after_parameters(token);
    }
    append_token(text, token);
    return token + 1;
}

/* A lambda keeps the scope that it stands in, since its number alone says nothing. A constant, as
 * in "(Axis)4", loses its cast. */
static char *spell_type(struct token *token, const struct token *end)
{
    GString *text = g_string_new(NULL);
    if (token->kind == '(' && token_opens(token) && token_after(token) < end &&
        token_after(token)->kind != TOKEN_SCOPE)
        token = token_after(token);
    for (gsize name_start = 0; token < end;) {
        if (token->kind == TOKEN_SCOPE && token[1].kind != '{') {
            g_string_truncate(text, name_start);
            token++;
            continue;
        }
        if (token->kind == TOKEN_WORD && token[-1].kind != TOKEN_SCOPE && token[-1].kind != '{' &&
            token[-1].kind != '#')
            name_start = text->len + (text->len && token->after_blank);
        token = append_folded(text, token);
    }
    return g_string_free(text, false);
}

static void read_components(GPtrArray *components, const struct signature *signature)
{
    const struct token *end = signature->conversion ? signature->conversion : signature->name_end;
    g_autoptr(GString) text = g_string_new(NULL);
    for (struct token *token = signature->name; token < end;) {
        if (token->kind != TOKEN_SCOPE) {
            token = append_folded(text, token);
            continue;
        }
        if (!g_str_equal(text->str, TOKEN_ANONYMOUS_NAMESPACE))
            g_ptr_array_add(components, g_strdup(text->str));
        g_string_truncate(text, 0);
        token++;
    }
    if (signature->conversion) {
        g_autofree char *type = spell_type(signature->conversion + 1, signature->name_end);
        g_string_append_printf(text, "operator %s", type);
    }
    bool calls_lambda = g_str_equal(text->str, "operator()") && components->len &&
                        g_str_has_prefix(components->pdata[components->len - 1], "{lambda");
    if (!calls_lambda)
        g_ptr_array_add(components, g_strdup(text->str));
}

/* The comma or bracket that ends the item of a list which starts at this token. */
static struct token *end_of_item(struct token *token, const struct token *list)
{
    while (token < list->partner && token->kind != ',')
        token = token_after(token);
    return token;
}

static void read_arguments(struct cxx_name *name, const struct signature *signature)
{
    const struct token *end =
        signature->parameters ? signature->parameters->partner : signature->name_end;
    for (struct token *token = signature->name; token < end; token++) {
        const struct token *list = token->kind == ',' ? token->enclosing : token;
        if (!list || !token_opens(list) || (list->kind != '<' && list->kind != '(') ||
            token + 1 == list->partner)
            continue;
        char *type = spell_type(token + 1, end_of_item(token + 1, list));
        if (list == signature->parameters) {
            g_ptr_array_add(name->parameters, type);
        } else if (list->kind == '<' && list->enclosing != signature->name->enclosing) {
            struct slice outer = list[-1].text;
            g_ptr_array_add(name->arguments,
                            g_strdup_printf("%.*s<%s>", (int)outer.length, outer.start, type));
            g_free(type);
        } else {
            g_ptr_array_add(name->arguments, type);
        }
    }
}

static struct cxx_name new_name(void)
{
    return (struct cxx_name){.components = g_ptr_array_new_with_free_func(g_free),
                             .parameters = g_ptr_array_new_with_free_func(g_free),
                             .qualifiers = "",
                             .arguments = g_ptr_array_new_with_free_func(g_free)};
}

struct cxx_name cxx_name_plain(const char *name)
{
    struct cxx_name plain = new_name();
    g_ptr_array_add(plain.components, g_strdup(name));
    return plain;
}

struct cxx_name cxx_name_read(const char *name)
{
    struct token_list tokens = token_list_read(name);
    struct signature signature = signature_find(tokens);
    if (signature.name >= signature.name_end) {
        token_list_free(tokens);
        return cxx_name_plain(name);
    }
    struct cxx_name read = new_name();
    read_components(read.components, &signature);
    read_arguments(&read, &signature);
    unsigned has = signature.qualifiers;
    g_autofree char *qualifiers =
        g_strconcat(has & NAME_CONST ? " const" : "", has & NAME_VOLATILE ? " volatile" : "",
                    has & NAME_LVALUE ? " &" : "", has & NAME_RVALUE ? " &&" : "", NULL);
    read.qualifiers = g_intern_string(qualifiers);
    token_list_free(tokens);
    return read;
}

void cxx_name_clear(struct cxx_name *name)
{
    g_ptr_array_unref(name->components);
    g_ptr_array_unref(name->parameters);
    g_ptr_array_unref(name->arguments);
}
