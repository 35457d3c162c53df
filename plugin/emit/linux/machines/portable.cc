/* Probes as the ordinary calls of abi/called.h, for any machine. */
#include "plugin/emit/linux/machine.h"

#include "abi/called.h"
#include "plugin/emit/linux/machines/forwarder.h"
#include "plugin/emit/linux/object.h"
#include "plugin/support/declarations.h"
#include "plugin/support/hash.h"

namespace
{

tree number(unsigned value)
{
    return build_int_cst(unsigned_type_node, value);
}

gimple *call_with(const char *symbol, const vec<tree> &arguments)
{
    static id_map<tree> *decls = new id_map<tree>;
    bool is_declared;
    tree &decl = decls->get_or_insert(hasher().add_text(symbol).result(), &is_declared);
    if (!is_declared) {
        auto_vec<tree> types;
        for (tree argument : arguments)
            types.safe_push(POINTER_TYPE_P(TREE_TYPE(argument)) ? ptr_type_node
                                                                : unsigned_type_node);
        decl = declare_leaf(
            symbol, build_function_type_array(void_type_node, types.length(), types.address()));
    }
    return gimple_build_call_vec(decl, arguments);
}

/* Weak, or with LTO it could draw any object with probes out of an archive. */
tree declare_module()
{
    tree decl = declare_data(MODULE_SYMBOL);
    TREE_PUBLIC(decl) = DECL_WEAK(decl) = DECL_VISIBILITY_SPECIFIED(decl) = true;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    return decl;
}

tree address_of_module()
{
    static tree decl = declare_module();
    return build_fold_addr_expr(decl);
}

tree address_of_nest(const nest &own)
{
    static id_map<tree> *decls = new id_map<tree>;
    bool is_declared;
    tree &decl = decls->get_or_insert(own.key, &is_declared);
    if (!is_declared) {
        char label[64];
        snprintf(label, sizeof label, "*" NEST_LABEL, own.label);
        decl = declare_data(label);
    }
    return build_fold_addr_expr(decl);
}

tree address_of_id(unsigned offset)
{
    static tree decl = declare_data("*" COUNTED_LABEL);
    tree bytes = build_int_cst(ptr_type_node, offset);
    return build1(ADDR_EXPR, build_pointer_type(char_type_node),
                  build2(MEM_REF, char_type_node, build_fold_addr_expr(decl), bytes));
}

} // namespace

namespace machine
{

void prepare_unit()
{
    constexpr int BEFORE_THE_PROGRAMS_OWN = 1;
    tree load = ENTRY_POINT(load, void_type_node, ptr_type_node);
    cgraph_build_static_cdtor('I', build_call_expr(load, 1, address_of_module()),
                              BEFORE_THE_PROGRAMS_OWN);
    symtab->process_new_functions(); /* the next pass expects every body to be lowered */
}

void prepare_function()
{
}

const nest_probes *const inline_probes = nullptr;

gimple *call_probe(const char *symbol, const variables &in, const nest &own)
{
    auto_vec<tree, 2> arguments;
    arguments.quick_push(in.address());
    arguments.quick_push(address_of_nest(own));
    return call_with(symbol, arguments);
}

gimple *call_probe(const char *symbol, const variables &in, std::initializer_list<unsigned> offsets)
{
    auto_vec<tree, 3> arguments;
    arguments.quick_push(in.address());
    for (unsigned offset : offsets)
        arguments.quick_push(number(offset));
    return call_with(symbol, arguments);
}

void count_brief(emitter &out, const variables &in, unsigned offset, tree amount)
{
    in.load(out, {in.block});
    gimple_seq added = nullptr;
    tree counter = in.in_block(&added, offset);
    out.add(added);
    out.add(call(NULL_TREE, ENTRY_POINT(add, void_type_node, ptr_type_node, uint64_type_node),
                 counter, amount));
}

void make_current(emitter &out, const variables &in, int index)
{
    out.add(call_probe(SELPROF_SYMBOL_NAME(resume_site), in, {sites[index].offset}));
}

/* The runtime tests that too. */
void ask_unless_anchor(emitter &out, const variables &, gimple_seq question)
{
    out.add(question);
}

/* Each count finds its own. */
void load_counters(emitter &, tree, bool)
{
}

void count(emitter &out, tree, unsigned offset, tree amount)
{
    out.add(call(NULL_TREE,
                 ENTRY_POINT(count, void_type_node, ptr_type_node, ptr_type_node, uint64_type_node),
                 address_of_module(), address_of_id(offset), amount));
}

gimple *checkpoint(tree saved)
{
    return call(saved, ENTRY_POINT(checkpoint, uint64_type_node));
}

gimple *rewind_to(tree saved)
{
    return call(NULL_TREE, ENTRY_POINT(rewind, void_type_node, uint64_type_node), saved);
}

/* prepare_unit() has made one. */
void write_module_constructor(FILE *)
{
}

void write_personality(uint64_t physical_function)
{
    tree personality =
        ENTRY_POINT(personality, integer_type_node, integer_type_node, integer_type_node,
                    uint64_type_node, ptr_type_node, ptr_type_node, uint64_type_node);
    char label[64];
    snprintf(label, sizeof label, "*" PERSONALITY_LABEL, physical_function);
    define_forwarder(label, personality, build_int_cstu(uint64_type_node, physical_function));
}

} // namespace machine
