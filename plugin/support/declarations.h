/* Declarations of the runtime's functions and of the object's data, and calls of them. */
#ifndef SELPROF_PLUGIN_SUPPORT_DECLARATIONS_H
#define SELPROF_PLUGIN_SUPPORT_DECLARATIONS_H

#include "plugin/support/gcc.h"

#include "abi/symbol.h"

/* Each declaration lasts as long as the compilation. */
tree declare_entry_point(const char *symbol, tree type);

/* As a leaf it cannot jump, and so needs no edge in a function that calls setjmp. */
tree declare_leaf(const char *symbol, tree type);

/* No effect on a function that is always_inline. */
void forbid_inlining(tree decl);

/* Under -fgnu-tm, a call of it does not make its caller unsafe for a transaction. */
void allow_in_transactions(tree decl);

/* Data that the plugin writes as assembly. */
tree declare_data(const char *symbol);

/* A leaf by its name in abi/, and the types of its result and parameters. Each use declares it
 * once. */
#define ENTRY_POINT(name, ...)                                                             \
    ([] {                                                                                  \
        static tree decl = declare_leaf(SELPROF_SYMBOL_NAME(name),                         \
                                        build_function_type_list(__VA_ARGS__, NULL_TREE)); \
        return decl;                                                                       \
    }())

/* `result` may be null. */
template <typename... Trees> gcall *call(tree result, tree function, Trees... arguments)
{
    gcall *made = gimple_build_call(function, sizeof...(arguments), arguments...);
    gimple_call_set_lhs(made, result);
    return made;
}

#endif
