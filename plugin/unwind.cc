#include "plugin/unwind.h"

#include "plugin/hash.h"
#include "plugin/object.h"
#include "plugin/sites.h"

namespace
{

void (*next_hook)(FILE *, tree);

struct {
    int function_number = -1;
    uint64_t host = 0;
} arranged;

constexpr const char *NEEDS_OWN_FRAME = "selprof needs own frame";

bool (*next_inlining_hook)(tree, tree);

void note_with_callers(cgraph_node *node)
{
    if (has_note(node->decl, NEEDS_OWN_FRAME))
        return;
    add_note(node->decl, NEEDS_OWN_FRAME);
    for (const cgraph_edge *call = node->callers; call; call = call->next_caller)
        note_with_callers(call->caller);
}

bool needs_own_frame(const cgraph_node *node)
{
    if (has_note(node->decl, NEEDS_OWN_FRAME) && (node->callees || node->indirect_calls))
        return true;
    for (const cgraph_edge *call = node->callees; call; call = call->next_callee) {
        if (!call->inline_failed && needs_own_frame(call->callee))
            return true;
    }
    return false;
}

/* Within a C++ function, a C function's call would have neither clean-up nor personality. */
bool can_inline(tree caller, tree callee)
{
    const cgraph_node *node = cgraph_node::get(callee);
    if (opt_for_fn(caller, flag_exceptions) && !opt_for_fn(callee, flag_exceptions) && node &&
        !DECL_DISREGARD_INLINE_LIMITS(callee) && needs_own_frame(node))
        return false;
    return next_inlining_hook(caller, callee);
}

/* Called for the hot and for the cold part of a function. */
void name_personality(FILE *out, tree decl)
{
    constexpr int RELATIVE_32_BITS = 0x1b;
    next_hook(out, decl);
    if (cfun && cfun->funcdef_no == arranged.function_number &&
        function_needs_eh_personality(cfun) == eh_personality_none)
        fprintf(out, "\t.cfi_personality %#x," PERSONALITY_LABEL "\n", RELATIVE_32_BITS,
                arranged.host);
}

bool makes_calls(function *body)
{
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
            if (is_real_call(gsi_stmt(position)))
                return true;
        }
    }
    return false;
}

/* A part that was split off keeps the note, but not the site. */
bool is_all_one_nest(function *body)
{
    const cgraph_node *node = cgraph_node::get(body->decl);
    for (const site &each : sites) {
        if (each.root != 0)
            return false;
    }
    return has_note(body->decl, HAS_OWN_SITE) && !node->split_part;
}

} // namespace

void install_personality_hook()
{
    next_hook = targetm.asm_out.post_cfi_startproc;
    targetm.asm_out.post_cfi_startproc = name_personality;
    next_inlining_hook = targetm.target_option.can_inline_p;
    if (in_lto_p)
        targetm.target_option.can_inline_p = can_inline;
}

void note_frames_without_cleanup()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        if (flag_generate_lto && !flag_exceptions &&
            (has_note(node->decl, HAS_OWN_SITE) || has_note(node->decl, HAS_PROBED_CALLS)))
            note_with_callers(node);
    }
}

uint64_t arrange_personality(function *body)
{
    if (sites.is_empty() || !(flag_unwind_tables || flag_exceptions) || !makes_calls(body))
        return 0;
    hasher host;
    host.add_text(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(body->decl))).add(sites[0].function);
    arranged.function_number = body->funcdef_no;
    arranged.host = is_all_one_nest(body) ? 0 : host.result();
    write_personality(arranged.host);
    return arranged.host;
}
