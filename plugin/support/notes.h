/* Notes: what the plugin remembers about a function. Each is an attribute of its declaration, so
 * it travels through cloning and LTO. */
#ifndef SELPROF_PLUGIN_SUPPORT_NOTES_H
#define SELPROF_PLUGIN_SUPPORT_NOTES_H

#include "plugin/support/gcc.h"

/* Its body lies between an entry marker and exit markers. */
constexpr const char *HAS_OWN_SITE = "selprof own site";
/* Its body starts with a count marker. */
constexpr const char *IS_COUNTED = "selprof counted";
/* It has markers around calls, for a rule with `calls`. */
constexpr const char *HAS_PROBED_CALLS = "selprof probed calls";
/* Its loops or OpenMP regions are yet to be marked. */
constexpr const char *MAY_HAVE_PARTS = "selprof may have parts";
/* It calls the program's own probes. */
constexpr const char *CALLS_HOOKS = "selprof calls hooks";
/* A longjmp or a non-local goto can land in it. */
constexpr const char *IS_JUMP_TARGET = "selprof jump target";

/* A later note hides an earlier one of the same name. */
inline void add_note(tree decl, const char *note, tree value = NULL_TREE)
{
    tree arguments = value ? build_tree_list(NULL_TREE, value) : NULL_TREE;
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(note), arguments, DECL_ATTRIBUTES(decl));
}

/* Null if there is no such note. */
inline tree note_value(tree decl, const char *note)
{
    tree found = lookup_attribute(note, DECL_ATTRIBUTES(decl));
    return found ? TREE_VALUE(TREE_VALUE(found)) : NULL_TREE;
}

inline bool has_note(tree decl, const char *note)
{
    return lookup_attribute(note, DECL_ATTRIBUTES(decl));
}

#endif
