#include "plugin/entry_point.h"

#include "plugin/roots.h"

tree declare_entry_point(const char *symbol, tree type)
{
    tree decl = build_fn_decl(symbol, type);
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    DECL_VISIBILITY_SPECIFIED(decl) = true;
    /* Lazy binding would add to the first call's figures. */
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier("noplt"), NULL_TREE, NULL_TREE);
    return keep_alive(decl);
}
