#include "plugin/support/declarations.h"

#include "plugin/support/port.h"
#include "plugin/support/roots.h"

tree declare_entry_point(const char *symbol, tree type)
{
#ifdef TARGET_AAPCS_BASED
    /* 32-bit Arm ignores noplt, and runs ifunc resolvers before its PLT is set up. */
    if (flag_pic && port::has_thread_locals())
        type = build_type_attribute_variant(
            type, tree_cons(get_identifier("long_call"), NULL_TREE, TYPE_ATTRIBUTES(type)));
#endif
    tree decl = build_fn_decl(symbol, type);
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    DECL_VISIBILITY_SPECIFIED(decl) = true;
    /* Lazy binding would add to the first call's figures. */
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier("noplt"), NULL_TREE, NULL_TREE);
    allow_in_transactions(decl);
    return keep_alive(decl);
}

tree declare_leaf(const char *symbol, tree type)
{
    tree decl = declare_entry_point(symbol, type);
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier("leaf"), NULL_TREE, DECL_ATTRIBUTES(decl));
    return decl;
}

void forbid_inlining(tree decl)
{
    if (!DECL_DISREGARD_INLINE_LIMITS(decl))
        DECL_UNINLINABLE(decl) = DECL_NO_INLINE_WARNING_P(decl) = true;
}

tree declare_data(const char *symbol)
{
    tree decl = build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier(symbol),
                           build_array_type(char_type_node, NULL_TREE));
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    DECL_EXTERNAL(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = true;
    TREE_ADDRESSABLE(decl) = true;
    return keep_alive(decl);
}

void allow_in_transactions(tree decl)
{
    tree type = TREE_TYPE(decl);
    if (flag_tm)
        TREE_TYPE(decl) = build_type_attribute_variant(
            type, tree_cons(get_identifier("transaction_pure"), NULL_TREE, TYPE_ATTRIBUTES(type)));
}
