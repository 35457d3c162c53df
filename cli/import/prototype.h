/* Cutting a glob on a whole prototype, "TYPE NAME(LIST) TAIL [with BINDINGS]", into its parts. This
 * shares the tokens of selection/names, but not signature_find(): here a wildcard may stand for
 * any part, or leave one open. */
#ifndef SELPROF_CLI_IMPORT_PROTOTYPE_H
#define SELPROF_CLI_IMPORT_PROTOTYPE_H

#include "cli/import/translation.h"

typedef struct prototype {
    char *type; /* empty if there is none */
    char *name;
    char *list; /* without its parentheses; NULL if there is none */
    char *tail; /* NULL unless the list is closed */
    bool has_bindings;
    bool is_conversion; /* "operator TYPE", or "operator new" */
    bool has_stray;     /* a character that neither a type nor a name has */
} Prototype;

/* `typed` tells that the glob cannot be for a plain name, so that "int" at its start is a type. */
Prototype prototype_read(const char *glob, bool typed);

void prototype_clear(Prototype *prototype);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prototype, prototype_clear)

/* The length of the keyword of a type that `text` starts with, or 0. */
size_t prototype_type_word(const char *text);

#endif
