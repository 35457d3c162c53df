/* Probes as the ordinary calls of abi/portable.h, for any machine. A nest's token is its `block`.
 */
#include "plugin/emit/linux/machine.h"

#include "abi/portable.h"
#include "plugin/emit/linux/machines/forwarder.h"
#include "plugin/emit/linux/object.h"
#include "plugin/emit/return_points.h"
#include "plugin/support/declarations.h"

namespace
{

tree number(unsigned value)
{
    return build_int_cst(unsigned_type_node, value);
}

tree offset_of(int index, unsigned flags)
{
    return number(sites[index].offset | flags |
                  (sites[index].flags & SELPROF_SITE_TIMED ? SELPROF_OFFSET_TIMED : 0));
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

variables make_variables()
{
    return {NULL_TREE, NULL_TREE, create_tmp_reg(uint64_type_node, "token")};
}

void enter_nest(emitter &out, const variables &in, int, const nest &own)
{
    out.add(call(in.block, ENTRY_POINT(enter_nest, uint64_type_node, ptr_type_node),
                 address_of_nest(own)));
}

void find_block(emitter &out, const variables &in, const nest &own)
{
    out.add(call(in.block, ENTRY_POINT(find_nest, uint64_type_node, ptr_type_node), address_of_nest(own)));
}

void check_owner(emitter &out, const variables &in)
{
    out.add(call(in.block, ENTRY_POINT(check_owner, uint64_type_node, uint64_type_node), in.block));
}

void enter(emitter &out, const variables &in, int index)
{
    tree function = ENTRY_POINT(enter_site, void_type_node, uint64_type_node, unsigned_type_node);
    out.add(call(NULL_TREE, function, in.block, offset_of(index, 0)));
}

void count_brief(emitter &out, const variables &in, unsigned offset, tree amount)
{
    tree function = ENTRY_POINT(count_brief, void_type_node, uint64_type_node, unsigned_type_node, uint64_type_node);
    out.add(call(NULL_TREE, function, in.block, number(offset), amount));
}

void leave(emitter &out, const variables &in, int index, bool is_unwound, bool)
{
    tree function = ENTRY_POINT(leave_site, void_type_node, uint64_type_node, unsigned_type_node,
                                unsigned_type_node);
    out.add(call(NULL_TREE, function, in.block,
                 offset_of(index, is_unwound ? SELPROF_OFFSET_UNWOUND : 0),
                 number(is_root(index) ? 0 : sites[sites[index].parent].offset)));
}

void make_current(emitter &out, const variables &in, int index)
{
    tree function = ENTRY_POINT(resume_site, void_type_node, uint64_type_node, unsigned_type_node);
    out.add(call(NULL_TREE, function, in.block, number(sites[index].offset)));
}

void ask_to_jump(emitter &out, const variables &in, int index, tree kept_return, tree answer)
{
    tree function = ENTRY_POINT(site_may_jump, boolean_type_node, uint64_type_node, unsigned_type_node, ptr_type_node, ptr_type_node);
    tree own_return = create_tmp_reg(ptr_type_node, "own_return");
    out.add(load_own_return(own_return));
    out.add(call(answer, function, in.block, number(sites[index].offset), own_return, kept_return));
}

/* Each count finds its own. */
void load_counters(emitter &, tree)
{
}

void count(emitter &out, tree, unsigned offset, tree amount)
{
    out.add(call(NULL_TREE, ENTRY_POINT(count, void_type_node, ptr_type_node, ptr_type_node, uint64_type_node),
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
