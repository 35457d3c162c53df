#include "plugin/emit/linux/variables.h"

#include "abi/called.h"

namespace
{

constexpr unsigned FIELDS = sizeof(selprof_open_nest) / sizeof(void *);

/* Volatile, as a called probe does not tell GCC that it writes there. */
tree field_for(const variables &in, tree variable)
{
    size_t offset = variable == in.context  ? offsetof(selprof_open_nest, context)
                    : variable == in.caller ? offsetof(selprof_open_nest, caller)
                                            : offsetof(selprof_open_nest, block);
    tree field = build4(ARRAY_REF, ptr_type_node, in.in_memory, size_int(offset / sizeof(void *)),
                        NULL_TREE, NULL_TREE);
    TREE_THIS_VOLATILE(field) = TREE_SIDE_EFFECTS(field) = true;
    return field;
}

} // namespace

variables variables::make(bool is_in_memory)
{
    variables made = {create_tmp_reg(ptr_type_node, "context"),
                      create_tmp_reg(ptr_type_node, "caller"),
                      create_tmp_reg(ptr_type_node, "block"), NULL_TREE};
    if (is_in_memory) {
        made.in_memory = create_tmp_var(build_array_type_nelts(ptr_type_node, FIELDS), "open_nest");
        TREE_ADDRESSABLE(made.in_memory) = true;
    }
    return made;
}

void variables::load(emitter &out, std::initializer_list<tree> needed) const
{
    for (tree variable : needed) {
        if (in_memory)
            out.add(gimple_build_assign(variable, field_for(*this, variable)));
    }
}

void variables::store(emitter &out) const
{
    for (tree variable : {context, caller, block}) {
        if (in_memory)
            out.add(gimple_build_assign(field_for(*this, variable), variable));
    }
}

tree variables::in_block(gimple_seq *statements, unsigned offset) const
{
    tree address = create_tmp_reg(ptr_type_node);
    gimple_seq_add_stmt(statements,
                        gimple_build_assign(address, POINTER_PLUS_EXPR, block, size_int(offset)));
    return address;
}
