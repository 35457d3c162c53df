/* The one spelling in which patterns and functions' names are compared. */
#ifndef SELPROF_SELECTION_NAMES_CANONICAL_H
#define SELPROF_SELECTION_NAMES_CANONICAL_H

#include "selection/base/glob.h"
#include "selection/names/signature.h"

struct canonical_name {
    struct glob_subject name;
    struct glob_subject parameters; /* with their parentheses; the text is NULL without a list */
    unsigned qualifiers;
};

/* Whether a name or a compiled glob is canonical as it stands, with no optional part. */
bool canonical_is_plain(const char *text);

/* The text of the tokens from `first` up to `end`, which the caller frees. */
char *canonical_print(struct token *first, struct token *end);

/* The parts that a pattern may leave out become optional ranges of the subjects. */
void canonical_name_init(struct canonical_name *canonical, const char *name,
                         const char *const *optional_scopes);
void canonical_name_free(struct canonical_name *canonical);

#endif
