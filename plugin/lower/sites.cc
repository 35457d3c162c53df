#include "plugin/lower/sites.h"

#include "plugin/support/assembly.h"

vec<site> sites;

namespace
{
constexpr const char *PLACEHOLDER = "selprof placeholder";
constexpr const char *PIN = "# selprof pin";

bool pins_needed_value(const gimple *pin)
{
    tree value = TREE_VALUE(gimple_asm_input_op(as_a<const gasm *>(pin), 0));
    return TREE_CODE(value) == SSA_NAME && !has_single_use(value);
}
} // namespace

gimple *build_pin(const char *constraint, tree value)
{
    return assembly(PIN).in(constraint, value).build();
}

bool is_pin(const gimple *statement)
{
    const gasm *text = dyn_cast<const gasm *>(statement);
    return text && strcmp(gimple_asm_string(text), PIN) == 0;
}

gimple *build_placeholder(const placeholder &what, bool orders_memory)
{
    assembly made(PLACEHOLDER);
    made.in("i", build_int_cst(integer_type_node, static_cast<int>(what.kind)))
        .in("i", build_int_cstu(uint64_type_node, what.subject));
    return (orders_memory ? made.clobber("memory") : made).build();
}

placeholder read_placeholder(const gimple *statement)
{
    const gasm *text = dyn_cast<const gasm *>(statement);
    if (!text || strcmp(gimple_asm_string(text), PLACEHOLDER) != 0)
        return {};
    return {static_cast<marker_kind>(tree_to_uhwi(TREE_VALUE(gimple_asm_input_op(text, 0)))),
            tree_to_uhwi(TREE_VALUE(gimple_asm_input_op(text, 1)))};
}

const gimple *inseparable_from(gimple *statement)
{
    marker_kind kind = read_placeholder(statement).kind;
    gimple_stmt_iterator position = gsi_for_stmt(statement);
    for (gsi_prev(&position); !gsi_end_p(position); gsi_prev(&position)) {
        gimple *before = gsi_stmt(position);
        marker_kind found = read_placeholder(before).kind;
        if (found == kind)
            return before;
        if (found != marker_kind::none || is_gimple_debug(before) || is_pin(before) ||
            gimple_clobber_p(before))
            continue;
        if (!is_gimple_assign(before) || gimple_could_trap_p(before) ||
            gimple_has_volatile_ops(before))
            break;
    }
    return nullptr;
}

void collect_placeholders(function *body, vec<gimple *> &placeholders)
{
    placeholders.truncate(0);
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (auto position = gsi_start_bb(block); !gsi_end_p(position);) {
            gimple *statement = gsi_stmt(position);
            if (is_pin(statement) && !pins_needed_value(statement)) {
                remove_statement(&position);
                continue;
            }
            if (read_placeholder(statement).kind != marker_kind::none) {
                gimple_set_uid(statement, placeholders.length());
                placeholders.safe_push(statement);
            }
            gsi_next(&position);
        }
    }
}
