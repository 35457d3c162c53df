/* Giving each type in a name one spelling, whoever wrote it. */
#ifndef SELPROF_SELECTION_NAMES_TYPE_H
#define SELPROF_SELECTION_NAMES_TYPE_H

#include "selection/names/signature.h"

/* Rewrites and drops tokens in parameter lists, template arguments and a conversion's type. */
void type_respell_all(struct token_list tokens, const struct signature *signature);

/* Whether the word can follow another word in a type, as "long" and "const" can. */
bool type_continues_with(const struct token *word);

#endif
