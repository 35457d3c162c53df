#include "plugin/emit/linux/personality.h"

#include "plugin/emit/linux/machine.h"
#include "plugin/emit/linux/object.h"
#include "plugin/lower/placeholders.h"
#include "plugin/support/hash.h"

namespace
{

void (*next_hook)(FILE *, tree);

struct {
    int function_number = -1;
    uint64_t physical_function = 0;
} arranged;

/* Called for the hot and for the cold part of a function. */
void name_personality(FILE *out, tree decl)
{
    constexpr int RELATIVE_32_BITS = 0x1b;
    next_hook(out, decl);
    if (cfun && cfun->funcdef_no == arranged.function_number &&
        function_needs_eh_personality(cfun) == eh_personality_none)
        fprintf(out, "\t.cfi_personality %#x," PERSONALITY_LABEL "\n", RELATIVE_32_BITS,
                arranged.physical_function);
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

} // namespace

void install_personality_hook()
{
    next_hook = targetm.asm_out.post_cfi_startproc;
    targetm.asm_out.post_cfi_startproc = name_personality;
}

uint64_t arrange_personality(function *body)
{
    /* 32-bit ARM has tables of its own, whose routines must also unwind the frame. */
    if (sites.is_empty() || !dwarf2out_do_eh_frame() || !makes_calls(body))
        return 0;
    hasher physical_function;
    physical_function.add_text(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(body->decl)))
        .add(sites[0].function);
    arranged.function_number = body->funcdef_no;
    /* Short, as it stands in an instruction; and never 0 or 1. */
    arranged.physical_function = physical_function.result() % INT32_MAX + 2;
    static id_map<bool> *written = new id_map<bool>;
    if (!written->put(arranged.physical_function, true))
        machine::write_personality(arranged.physical_function);
    return arranged.physical_function;
}
