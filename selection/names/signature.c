#include "selection/names/signature.h"

#include "selection/base/glob.h"

struct token *signature_after_parameters(struct token *parameters)
{
    struct token *token = token_after(parameters);
    while (token_qualifier(token) || token->kind == '&' || token_is(token, "noexcept") ||
           token_is(token, "restrict"))
        token++;
    return token;
}

static unsigned qualifiers_between(const struct token *token, const struct token *end)
{
    unsigned qualifiers = 0;
    for (; token < end; token++) {
        qualifiers |= token_qualifier(token);
        if (token->kind == '&' && token[-1].kind != '&')
            qualifiers |= token[1].kind == '&' ? NAME_RVALUE : NAME_LVALUE;
    }
    return qualifiers;
}

/* Whether the blank before this token may separate a return type from the name. */
static bool may_start_name(const struct token *token)
{
    return token->after_blank && token[-1].kind != TOKEN_SCOPE && token[-1].kind != '~' &&
           token->kind != TOKEN_SCOPE && token->kind != '(' && token->kind != '<';
}

static bool is_pointer_or_reference(const struct token *token)
{
    return token->kind == '*' || token->kind == '&' || token->kind == GLOB_ANY_RUN;
}

/* As in "void (*name(int))(char)" and "int (&name()) [3]". */
static bool wraps_name(struct token *parenthesis)
{
    int next = token_after(parenthesis)->kind;
    return next == '(' || next == '[';
}

struct signature signature_find(struct token_list tokens)
{
    struct signature found = {.name = tokens.first, .name_end = tokens.end};
    struct token *token = tokens.first;
    bool wrapped = false;
    while (token < found.name_end) {
        struct token *next = token_after(token);
        if (token->kind == '(' && token_opens(token)) {
            struct token *after = signature_after_parameters(token);
            if (after == found.name_end) {
                found.parameters = found.name_end = token;
                found.qualifiers = qualifiers_between(next, after);
            } else if (after->kind == TOKEN_SCOPE) {
                found.conversion = NULL;
                next = after;
            } else if (!found.conversion && wraps_name(token)) {
                found.name = next = token + 1;
                found.name_end = token->partner;
                wrapped = true;
            }
        } else if (!found.conversion) {
            if (may_start_name(token))
                found.name = token;
            bool after_type = token == found.name && token != tokens.first;
            if (is_pointer_or_reference(token) && (wrapped || after_type))
                found.name = next;
            if (token_is(token, "operator") && (next->after_blank || next->kind == '"'))
                found.conversion = token;
        }
        token = next;
    }
    if (found.name->kind == TOKEN_SCOPE)
        found.name++;
    return found;
}
