/* GIMPLE cannot put a label directly after a call instruction. So an asm statement that follows
 * the call names the label, and a hook writes it when the call is output. */
#include "plugin/emit/return_points.h"

#include "plugin/lower/placeholders.h"
#include "plugin/lower/tail_calls.h"
#include "plugin/support/assembly.h"
#include "plugin/support/declarations.h"

#define LABEL_PREFIX ".Lselprof_return"

namespace
{

/* The asm statement assembles to nothing. */
constexpr char POINT_PREFIX[] = ".ifdef " LABEL_PREFIX;

unsigned label_count;

/* GCC may have copied a call, and a label can be defined only once. */
void define_label(FILE *out, unsigned number)
{
    fprintf(out, "\t.ifndef " LABEL_PREFIX "%u\n" LABEL_PREFIX "%u:\n\t.endif\n", number, number);
}

/* By tail_choice, in the current function. */
hash_map<gimple *, tree> *kept_returns;

void (*next_hook)(FILE *, rtx_insn *, rtx *, int);

const char *text_of(const rtx_insn *instruction)
{
    rtx operands =
        NONJUMP_INSN_P(instruction) ? extract_asm_operands(PATTERN(instruction)) : nullptr;
    return operands ? ASM_OPERANDS_TEMPLATE(operands) : nullptr;
}

void label_if_kept(FILE *out, rtx_insn *instruction, rtx *operands, int count)
{
    /* Between the two there are only moves of the result, and perhaps a jump. */
    constexpr int MAX_STEPS = 32;
    bool returns = CALL_P(instruction) && !SIBLING_CALL_P(instruction) &&
                   !find_reg_note(instruction, REG_NORETURN, NULL_RTX);
    rtx_insn *next = returns ? next_active_insn(instruction) : nullptr;
    for (int steps = 0; next && !CALL_P(next) && steps < MAX_STEPS; steps++) {
        if (const char *text = text_of(next)) {
            if (strncmp(text, POINT_PREFIX, strlen(POINT_PREFIX)) == 0)
                define_label(out, strtoul(text + strlen(POINT_PREFIX), nullptr, 10));
            break;
        }
        if (JUMP_P(next) && !simplejump_p(next))
            break;
        next = next_active_insn(JUMP_P(next) ? JUMP_LABEL_AS_INSN(next) : next);
    }
    if (next_hook)
        next_hook(out, instruction, operands, count);
}

/* GCC takes an asm's size from its lines. With these it does not copy the call, whose second copy
 * would have no label. */
void forbid_copying(gimple *kept_call)
{
    gimple_stmt_iterator position = gsi_for_stmt(kept_call);
    while (gsi_end_p(position) || !is_real_call(gsi_stmt(position))) {
        if (!gsi_end_p(position))
            gsi_prev(&position);
        else if (single_pred_p(gsi_bb(position)))
            position = gsi_last_bb(single_pred(gsi_bb(position)));
        else
            return;
    }
    gsi_insert_before(&position, assembly("\n\n\n\n\n\n\n\n").build(), GSI_SAME_STMT);
}

/* Gives the label's address. */
tree add_label(gimple *kept_call)
{
    char label[64], text[128];
    snprintf(label, sizeof label, "*" LABEL_PREFIX "%u", label_count++);
    snprintf(text, sizeof text, ".ifdef %s\n\t.endif", label + 1);
    forbid_copying(kept_call);
    insert_before(kept_call, assembly(text).build());
    return build_fold_addr_expr(declare_data(label));
}

} // namespace

void install_return_point_hook()
{
    next_hook = targetm.asm_out.final_postscan_insn;
    targetm.asm_out.final_postscan_insn = label_if_kept;
}

void define_missing_return_points()
{
    if (!label_count)
        return;
    fputs("\t.pushsection .text\n", asm_out_file);
    for (unsigned number = 0; number < label_count; number++)
        define_label(asm_out_file, number);
    fputs("\t.popsection\n", asm_out_file);
}

void label_return_points(function *body)
{
    delete kept_returns;
    kept_returns = new hash_map<gimple *, tree>;
    hash_map<gimple *, tree> labels; /* GCC may have merged the kept calls of two choices */
    auto_vec<gimple *> choices, kept_calls;
    list_placeholders(body, probe_kind::tail_choice, choices);
    list_placeholders(body, probe_kind::kept_call, kept_calls);
    for (gimple *choice : choices) {
        if (gimple *kept_call = kept_call_of(choice)) {
            tree &label = labels.get_or_insert(kept_call);
            if (!label)
                label = add_label(kept_call);
            kept_returns->put(choice, label);
        }
    }
    for (gimple *kept_call : kept_calls)
        remove_statement(kept_call);
}

tree kept_return_of(gimple *choice)
{
    const tree *label = kept_returns->get(choice);
    return label ? *label : null_pointer_node;
}

const char *kept_return_label_of(gimple *choice)
{
    const tree *label = kept_returns->get(choice);
    return label ? IDENTIFIER_POINTER(DECL_NAME(TREE_OPERAND(*label, 0))) + 1 : nullptr;
}

gimple *load_own_return(tree address)
{
    return call(address, builtin_decl_explicit(BUILT_IN_RETURN_ADDRESS),
                build_zero_cst(unsigned_type_node));
}
