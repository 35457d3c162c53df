#include "plugin/emit/linux/frame_size.h"

#include "abi/probe.h"

namespace
{

constexpr uint64_t KIB = 1024;

/* 0 for a variable that is small, or not on the stack. */
uint64_t size_on_stack(tree variable)
{
    tree size = VAR_P(variable) && !is_global_var(variable) ? DECL_SIZE_UNIT(variable) : NULL_TREE;
    return size && tree_fits_uhwi_p(size) && tree_to_uhwi(size) >= KIB / 4 ? tree_to_uhwi(size) : 0;
}

/* Scopes that lie side by side share their space. */
uint64_t size_of_scope(tree scope, hash_set<tree> &large)
{
    uint64_t size = 0;
    for (tree inner = BLOCK_SUBBLOCKS(scope); inner; inner = BLOCK_CHAIN(inner)) {
        uint64_t inner_size = size_of_scope(inner, large);
        size = MAX(size, inner_size);
    }
    for (tree variable = BLOCK_VARS(scope); variable; variable = DECL_CHAIN(variable))
        size += large.contains(variable) ? size_on_stack(variable) : 0;
    return size;
}

} // namespace

uint16_t estimate_frame_kib(function *body)
{
    if (flag_split_stack)
        return SELPROF_SPLIT_STACK;
    /* With debug information, scopes also list the variables that were optimised away. */
    hash_set<tree> large;
    unsigned index;
    tree variable;
    FOR_EACH_LOCAL_DECL(body, index, variable)
    {
        if (size_on_stack(variable))
            large.add(variable);
    }
    tree outermost = DECL_INITIAL(body->decl);
    if (!large.elements() || !outermost || TREE_CODE(outermost) != BLOCK)
        return 0;
    uint64_t kib = size_of_scope(outermost, large) / KIB;
    return MIN(kib, SELPROF_SPLIT_STACK - 1);
}
