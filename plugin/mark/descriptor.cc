#include "plugin/mark/descriptor.h"

#include "plugin/support/roots.h"

namespace
{

/* The linker keeps one of the objects' copies. */
tree define_shared_variable(const char *kind, uint64_t id, tree value, bool is_constant)
{
    char name[64];
    snprintf(name, sizeof name, "selprof_%s_%016" PRIx64, kind, id);
    tree variable = build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier(name), TREE_TYPE(value));
    SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
    TREE_STATIC(variable) = TREE_PUBLIC(variable) = TREE_ADDRESSABLE(variable) = true;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = DECL_COMDAT(variable) = true;
    TREE_READONLY(variable) = is_constant;
    DECL_VISIBILITY(variable) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(variable) = true;
    DECL_INITIAL(variable) = value;
    make_decl_one_only(variable, DECL_NAME(variable));
    varpool_node::finalize_decl(variable);
    return variable;
}

/* The value of a struct that has just these members. */
template <size_t count> tree build_struct(const tree (&members)[count])
{
    vec<constructor_elt, va_gc> *elements = nullptr;
    tree fields = NULL_TREE;
    for (tree member : members) {
        fields = chainon(build_decl(BUILTINS_LOCATION, FIELD_DECL, NULL_TREE, TREE_TYPE(member)),
                         fields);
        CONSTRUCTOR_APPEND_ELT(elements, fields, member);
    }
    tree type = make_node(RECORD_TYPE);
    finish_builtin_struct(type, "__selprof_function", fields, NULL_TREE);
    tree value = build_constructor(type, elements);
    TREE_STATIC(value) = true;
    return value;
}

tree build_text(const char *text)
{
    return build_string_literal(strlen(text) + 1, text);
}

} // namespace

tree address_of_descriptor(const choice &chosen)
{
    static id_map<tree> *descriptors = new id_map<tree>;
    bool is_defined;
    tree &descriptor = descriptors->get_or_insert(chosen.id(), &is_defined);
    if (!is_defined) {
        tree slot = define_shared_variable("slot", chosen.id(), null_pointer_node, false);
        tree value = build_struct(
            {build_text(chosen.facts.name), build_text(chosen.file.recorded()),
             build_int_cst(unsigned_type_node, chosen.line), build_fold_addr_expr(slot)});
        descriptor = keep_alive(define_shared_variable("function", chosen.id(), value, true));
    }
    return build_fold_addr_expr(descriptor);
}
