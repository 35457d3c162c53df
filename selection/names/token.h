/* Cutting a C++ name, or a compiled glob on one, into tokens with their brackets paired. */
#ifndef SELPROF_SELECTION_NAMES_TOKEN_H
#define SELPROF_SELECTION_NAMES_TOKEN_H

#include "selection/base/text.h"

/* Any other token is one character, which is its kind. */
enum token_kind {
    TOKEN_END = 0,
    TOKEN_WORD = 256,
    TOKEN_SCOPE,   /* :: */
    TOKEN_ARROW,   /* -> */
    TOKEN_OPERATOR /* the keyword with its symbol; the text is the symbol alone */
};

enum name_qualifier { NAME_CONST = 1, NAME_VOLATILE = 2, NAME_LVALUE = 4, NAME_RVALUE = 8 };

#define TOKEN_ANONYMOUS_NAMESPACE "{anonymous}"

struct token {
    int kind;
    struct slice text;  /* empty once the token is dropped */
    const char *source; /* where it stands in the name */
    bool after_blank;
    unsigned qualifiers;     /* const or volatile, moved here from before its type */
    struct token *partner;   /* of a bracket that has one */
    struct token *enclosing; /* the innermost paired bracket around it, or NULL */
    size_t printed_at;       /* its offset in the text that canonical_print() made */
};

/* A TOKEN_END stands before `first` and at `end`, so every token has two neighbours. */
struct token_list {
    struct token *first, *end;
};

/* The tokens point into `name`. ABI tags, clone notes and requires-clauses are left out, and the
 * standard library's best-known typedefs are spelt out. */
struct token_list token_list_read(const char *name);
void token_list_free(struct token_list tokens);

static inline bool token_is(const struct token *token, const char *word)
{
    return token->kind == TOKEN_WORD && slice_is(token->text, word);
}

static inline bool token_opens(const struct token *token)
{
    return token->partner && token->partner > token;
}

/* The next token, or the one after the brackets that this one opens. */
static inline struct token *token_after(struct token *token)
{
    return (token_opens(token) ? token->partner : token) + 1;
}

/* NAME_CONST, NAME_VOLATILE or 0. */
static inline unsigned token_qualifier(const struct token *token)
{
    return token_is(token, "const") ? NAME_CONST : token_is(token, "volatile") ? NAME_VOLATILE : 0;
}

#endif
