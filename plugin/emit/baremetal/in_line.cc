#include "plugin/emit/baremetal/in_line.h"

#include "abi/symbol.h"
#include "plugin/support/assembly.h"
#include "plugin/support/statements.h"

/* Operand 0 is the first argument, and gets any result. */
#define CALL_PRESERVING(name) \
    "push {%0, ip, lr}\n\tbl " SELPROF_SYMBOL_NAME(name) "_preserving\n\tpop {%0, ip, lr}\n"

#define SKIP_IF_UNPRIVILEGED "mrs %0, msp\n\tcbz %0, .Lselprof_done%=\n\t"

namespace
{

bool uses_exclusive_monitor(const gimple *statement)
{
    const gasm *found = dyn_cast<const gasm *>(statement);
    for (const char *name : {"ldrex", "strex", "ldaex", "stlex"})
        if (found && strcasestr(gimple_asm_string(found), name))
            return true;
    return false;
}

} // namespace

bool has_probes_in_line()
{
    return TARGET_THUMB2;
}

/* Between the program's own exclusive load and store, the probe's would make that fail for ever. */
bool may_count_in_line(function *body)
{
    bool may = has_probes_in_line() && optimize && !optimize_size;
    for_each_statement(body, [&](gimple *statement) { may &= !uses_exclusive_monitor(statement); });
    return may;
}

/* An interrupt makes the store fail, and the runtime then counts the call. */
gimple *count_in_line(tree counter)
{
    return assembly(SKIP_IF_UNPRIVILEGED
                    "ldrexh %0, [%2]\n\tcbz %0, .Lselprof_slow%=\n\tsub %0, %0, #1\n\t"
                    "strexh %1, %0, [%2]\n\tcbz %1, .Lselprof_done%=\n"
                    ".Lselprof_slow%=:\tmov %0, %2\n\t" CALL_PRESERVING(
                        firmware_count) ".Lselprof_done%=:")
        .out("=&l", create_tmp_reg(uint32_type_node))
        .out("=&l", create_tmp_reg(uint32_type_node))
        .in("r", counter)
        .clobber("cc")
        .build();
}

gimple *standby_in_line(tree token, tree counter, tree key)
{
    return assembly(SKIP_IF_UNPRIVILEGED
                    "ldrb %0, [%1]\n\tcbz %0, .Lselprof_done%=\n\tmov %0, %1\n\t"
                    "movw ip, #:lower16:%c2\n\tmovt ip, #:upper16:%c2\n\t" CALL_PRESERVING(
                        firmware_standby) ".Lselprof_done%=:")
        .out("=&l", token)
        .in("l", counter)
        .in("i", key)
        .clobber("ip")
        .clobber("cc")
        .clobber("memory")
        .build();
}

gimple *leave_in_line(tree token)
{
    return assembly(
               "cbz %0, .Lselprof_done%=\n\t" CALL_PRESERVING(firmware_leave) ".Lselprof_done%=:")
        .in("l", token)
        .clobber("cc")
        .clobber("memory")
        .build();
}
