/* Probes as the ordinary calls of abi/called.h, for any machine. */
#include "plugin/emit/linux/machine.h"

#include "abi/called.h"
#include "plugin/emit/linux/machines/forwarder.h"
#include "plugin/emit/linux/object.h"
#include "plugin/support/assembly.h"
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
tree declare_module(const char *symbol)
{
    tree decl = declare_data(symbol);
    TREE_PUBLIC(decl) = DECL_WEAK(decl) = DECL_VISIBILITY_SPECIFIED(decl) = true;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    return decl;
}

tree address_of_module()
{
    static tree decl = declare_module(MODULE_SYMBOL);
    return build_fold_addr_expr(decl);
}

tree address_of_standby_module()
{
    static tree decl = declare_module(STANDBY_SYMBOL);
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

void prepare_unit(port::needs kinds)
{
    constexpr int OUTSIDE_THE_PROGRAMS_OWN = 1;
    auto add = [](char which, tree function, tree module) {
        cgraph_build_static_cdtor(which, build_call_expr(function, 1, module),
                                  OUTSIDE_THE_PROGRAMS_OWN);
    };
    if (kinds.compiled_in)
        add('I', ENTRY_POINT(load, void_type_node, ptr_type_node), address_of_module());
    if (kinds.standby) {
        add('I', ENTRY_POINT(load_standby, void_type_node, ptr_type_node),
            address_of_standby_module());
        add('D', ENTRY_POINT(unload_standby, void_type_node, ptr_type_node),
            address_of_standby_module());
    }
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

void add_patch_point(emitter &out, const patch_point &point)
{
    static unsigned flags;
    char label[64];
    snprintf(label, sizeof label, "*.Lselprof_flag%u", flags++);
    fprintf(asm_out_file,
            "\t.pushsection selprof_flags,\"aw\",%%nobits\n\t.balign 4\n%s:\n\t.zero "
            "4\n\t.popsection\n",
            label + 1);
    tree address = build_fold_addr_expr(declare_data(label));
    tree flag = build2(MEM_REF, unsigned_char_type_node, address, build_int_cst(ptr_type_node, 0));
    TREE_THIS_VOLATILE(flag) = TREE_SIDE_EFFECTS(flag) = true;

    tree is_awake = create_tmp_reg(unsigned_char_type_node, "is_awake");
    tree keeps_frame = create_tmp_reg(boolean_type_node, "keeps_frame");
    tree argument = create_tmp_reg(uint64_type_node, "argument");
    tree word = create_tmp_reg(point.jumps ? pointer_sized_int_node : uint64_type_node);
    tree standby =
        ENTRY_POINT(standby, boolean_type_node, ptr_type_node, ptr_type_node, uint64_type_node);
    out.add(gimple_build_assign(keeps_frame, boolean_false_node));
    out.add_slow_path(
        [&](tree) {
            return sequence_of(
                {gimple_build_assign(is_awake, flag),
                 gimple_build_cond(NE_EXPR, is_awake, build_zero_cst(unsigned_char_type_node),
                                   NULL_TREE, NULL_TREE)});
        },
        sequence_of({assembly(point.record_at(label + 1)).build(),
                     gimple_build_assign(word, NOP_EXPR,
                                         point.argument ? point.argument : integer_zero_node),
                     gimple_build_assign(argument, NOP_EXPR, word),
                     call(keeps_frame, standby, address_of_standby_module(), unshare_expr(address),
                          argument)}));
    if (point.jumps)
        out.add(gimple_build_assign(point.jumps, BIT_NOT_EXPR, keeps_frame));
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

/* The points have no use for a trampoline. */
void write_standby_code(FILE *out)
{
    fputs("\t.set " TRAMPOLINE_SYMBOL ", 0\n", out);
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
