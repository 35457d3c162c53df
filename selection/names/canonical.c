#include "selection/names/canonical.h"

#include "selection/base/memory.h"
#include "selection/names/type.h"

#include <stdlib.h>

static const char *const optional_namespaces[] = {
    TOKEN_ANONYMOUS_NAMESPACE, "__cxx11", "__1", "_V2", "__n4861", NULL};

/* The templates of which the standard library makes its default arguments. */
static const char *const default_arguments[] = {"allocator", "char_traits",    "less", "hash",
                                                "equal_to",  "default_delete", NULL};

bool canonical_is_plain(const char *text)
{
    if (*text == ':' || (*text == 's' && starts_with(text, "std::")))
        return false;
    for (;; text++) {
        if (text[0] == ':' && text[1] == ':' && text[2] && text[2] != ':')
            text++;
        else if (!is_word_character(*text) && !is_wildcard(*text))
            return !*text;
    }
}

/* Puts a blank only between two words. */
static void print(struct text_buffer *printer, struct slice text)
{
    if (text.length && printer->length && is_word_character(*text.start) &&
        is_word_character(printer->text[printer->length - 1]))
        text_buffer_append(printer, " ", 1);
    text_buffer_append(printer, text.start, text.length);
}

static void print_word(struct text_buffer *printer, const char *word)
{
    print(printer, (struct slice){word, strlen(word)});
}

char *canonical_print(struct token *first, struct token *end)
{
    struct text_buffer printer = {0};
    print_word(&printer, "");
    for (struct token *token = first; token < end; token++) {
        token->printed_at = printer.length;
        if (token->kind == TOKEN_OPERATOR)
            print_word(&printer, "operator");
        print(&printer, token->text);
        if (token->qualifiers & NAME_CONST)
            print_word(&printer, "const");
        if (token->qualifiers & NAME_VOLATILE)
            print_word(&printer, "volatile");
    }
    end->printed_at = printer.length;
    return printer.text;
}

static bool is_default_argument(const struct token *first)
{
    return token_is(first, "std") && first[1].kind == TOKEN_SCOPE &&
           slice_is_among(first[2].text, default_arguments) && first[3].kind == '<';
}

/* The token after the optional range that starts at this one, or NULL. */
static struct token *after_optional(struct token *token, const char *const *optional_scopes)
{
    switch (token->kind) {
    case '<':
        return token_opens(token) ? token_after(token) : NULL;
    case '(': {
        struct token *after = signature_after_parameters(token);
        return after->kind == TOKEN_SCOPE ? after : NULL;
    }
    case '#':
        return token[1].kind == TOKEN_WORD ? token + 2 : NULL;
    case '@': /* the C++20 module that a name is attached to, as in f@a.b */
        while (token[1].kind == TOKEN_WORD && (token[2].kind == '.' || token[2].kind == ':'))
            token += 2;
        return token[1].kind == TOKEN_WORD ? token + 2 : NULL;
    case ',':
        return is_default_argument(token + 1) ? token_after(token + 4) : NULL;
    case TOKEN_WORD: {
        bool is_optional = token[1].kind == TOKEN_SCOPE &&
                           (slice_is_among(token->text, optional_namespaces) ||
                            (optional_scopes && slice_is_among(token->text, optional_scopes)));
        return is_optional ? token + 2 : NULL;
    }
    default:
        return NULL;
    }
}

static void init_subject(struct glob_subject *subject, struct token *first, struct token *end,
                         const char *const *optional_scopes)
{
    char *text = canonical_print(first, end);
    glob_subject_init(subject, (struct slice){text, end->printed_at});
    free(text);
    for (struct token *token = first; token < end; token++) {
        const struct token *after = after_optional(token, optional_scopes);
        if (!after || after > end)
            continue;
        /* Qualifiers behind template arguments belong to the type, and stay. */
        size_t stop = token->kind == '<' ? after[-1].printed_at + 1 : after->printed_at;
        subject->optional_end[token->printed_at] = (uint32_t)stop;
        /* A pattern may also give an enclosing function's parameters without its qualifiers. */
        if (token->kind == '(' && token->partner && token->partner->printed_at + 1 < stop)
            subject->optional_end[token->partner->printed_at + 1] = (uint32_t)stop;
    }
}

void canonical_name_init(struct canonical_name *canonical, const char *name,
                         const char *const *optional_scopes)
{
    *canonical = (struct canonical_name){0};
    size_t length = word_length(name);
    if (!name[length]) {
        glob_subject_init(&canonical->name, (struct slice){name, length});
        return;
    }
    struct token_list tokens = token_list_read(name);
    struct signature signature = signature_find(tokens);
    type_respell_all(tokens, &signature);
    init_subject(&canonical->name, signature.name, signature.name_end, optional_scopes);
    if (signature.parameters)
        init_subject(&canonical->parameters, signature.parameters,
                     token_after(signature.parameters), optional_scopes);
    canonical->qualifiers = signature.qualifiers;
    token_list_free(tokens);
}

void canonical_name_free(struct canonical_name *canonical)
{
    glob_subject_free(&canonical->name);
    glob_subject_free(&canonical->parameters);
}
