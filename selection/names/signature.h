/* Finding the qualified name and the parameter list among a function's tokens. */
#ifndef SELPROF_SELECTION_NAMES_SIGNATURE_H
#define SELPROF_SELECTION_NAMES_SIGNATURE_H

#include "selection/names/token.h"

struct signature {
    struct token *name, *name_end; /* what stands before `name` is taken for a return type */
    struct token *parameters;      /* the opening parenthesis, or NULL */
    struct token *conversion;      /* the keyword of "operator TYPE" or "operator new", or NULL */
    unsigned qualifiers;           /* of enum name_qualifier */
};

struct signature signature_find(struct token_list tokens);

/* The first token after a parameter list and the qualifiers behind it. */
struct token *signature_after_parameters(struct token *parameters);

#endif
