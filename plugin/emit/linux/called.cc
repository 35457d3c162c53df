#include "plugin/emit/linux/called.h"

#include "abi/called.h"

namespace
{

unsigned offset_with_flags(int index)
{
    return sites[index].offset |
           (sites[index].flags & SELPROF_SITE_TIMED ? SELPROF_OFFSET_TIMED : 0);
}

void find_block(emitter &out, const variables &in, const nest &own)
{
    out.add(machine::call_probe(SELPROF_SYMBOL_NAME(find_nest), in, own));
}

void enter_nest(emitter &out, const variables &in, int, const nest &own)
{
    out.add(machine::call_probe(SELPROF_SYMBOL_NAME(enter_nest), in, own));
}

void check_owner(emitter &out, const variables &in)
{
    out.add(machine::call_probe(SELPROF_SYMBOL_NAME(check_owner), in, {}));
}

void enter(emitter &out, const variables &in, int index, bool)
{
    out.add(machine::call_probe(SELPROF_SYMBOL_NAME(enter_site), in, {offset_with_flags(index)}));
}

void leave(emitter &out, const variables &in, int index, bool is_unwound, bool goes_back)
{
    unsigned offset = offset_with_flags(index) | (is_unwound ? SELPROF_OFFSET_UNWOUND : 0) |
                      (goes_back ? 0 : SELPROF_OFFSET_STAYS);
    unsigned back = is_root(index) ? 0 : sites[sites[index].parent].offset;
    out.add(machine::call_probe(SELPROF_SYMBOL_NAME(leave_site), in, {offset, back}));
}

} // namespace

const nest_probes called_probes = {find_block, enter_nest, check_owner, enter, leave};
