#include "plugin/mark/values.h"

#include "abi/catalog.h"
#include "abi/values.h"
#include "plugin/select/catalog.h"
#include "plugin/support/declarations.h"
extern "C" {
#include "selection/base/memory.h"
}

namespace
{

bool is_integer(tree type)
{
    return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= 64;
}

selprof_value_type type_of(const operand &value)
{
    if (value.is_text())
        return SELPROF_TYPE_TEXT;
    if (POINTER_TYPE_P(value.type))
        return SELPROF_TYPE_POINTER;
    if (TREE_CODE(value.type) == BOOLEAN_TYPE)
        return SELPROF_TYPE_BOOL;
    return TYPE_UNSIGNED(value.type) ? SELPROF_TYPE_UNSIGNED : SELPROF_TYPE_SIGNED;
}

void list_enumerators(tree type, text_buffer *list)
{
    if (TREE_CODE(type) != ENUMERAL_TYPE)
        return;
    for (tree item = TYPE_VALUES(TYPE_MAIN_VARIANT(type)); item; item = TREE_CHAIN(item)) {
        tree number = TREE_VALUE(item);
        number = TREE_CODE(number) == CONST_DECL ? DECL_INITIAL(number) : number;
        if (!number || TREE_CODE(number) != INTEGER_CST)
            continue;
        uint64_t bits = TREE_INT_CST_LOW(fold_convert(uint64_type_node, number));
        char *entry = xasprintf("%" PRIx64 "=%s ", bits, IDENTIFIER_POINTER(TREE_PURPOSE(item)));
        text_buffer_append(list, entry, strlen(entry));
        free(entry);
    }
}

/* A negative ssize_t reports an error, and is no amount. */
bool is_ssize(tree type)
{
    tree name = TYPE_IDENTIFIER(type);
    return name && (id_equal(name, "ssize_t") || id_equal(name, "__ssize_t"));
}

tree flags_of(unsigned flags)
{
    return build_int_cst(unsigned_type_node, flags);
}

tree as_bits(gimple_seq *out, tree value)
{
    if (POINTER_TYPE_P(TREE_TYPE(value)))
        value = copy_as(out, pointer_sized_int_node, value);
    return copy_as(out, uint64_type_node, value);
}

/* Multiplies `amount` by the factors of a sum that are the result, or by the others. */
void multiply(gimple_seq *out, tree amount, const subject &of, const char *text, tree result)
{
    do {
        operand factor(of, text);
        if (factor.is_result != !!result)
            continue;
        tree before = copy_as(out, uint64_type_node, amount);
        tree done = create_artificial_label(UNKNOWN_LOCATION);
        gimple_seq_add_stmt(out, gimple_build_assign(amount, build_zero_cst(uint64_type_node)));
        tree value = factor.load(out, result, done);
        if (is_ssize(factor.type))
            gimple_seq_add_stmt(
                out, gimple_build_assign(value, MAX_EXPR, value, build_zero_cst(TREE_TYPE(value))));
        value = as_bits(out, value);
        gimple_seq_add_stmt(out, gimple_build_assign(amount, MULT_EXPR, before, value));
        gimple_seq_add_stmt(out, gimple_build_label(done));
    } while (*text++ == '*');
}

} // namespace

bool value_maker::accept(const char *option, const char *text, bool is_sum)
{
    const char *rest = text;
    bool has_result = false;
    do {
        operand value(of, rest);
        const char *fault = value.fault;
        bool is_number =
            !fault && !value.is_string && (is_integer(value.type) || POINTER_TYPE_P(value.type));
        if (!fault && !is_number && is_sum)
            fault = value.is_string ? "that is a string; add ._M_string_length for its length"
                                    : "that is not an integer";
        else if (!fault && !is_number && !value.is_text())
            fault =
                "that is not an integer, a bool, an enum, a pointer, a C string or a std::string";
        if (fault && !rule.has_wildcard)
            error_at(of.call ? gimple_location(of.call) : DECL_SOURCE_LOCATION(of.decl),
                     "selprof: %s:%u: %<%s%.*s%> does not fit %qs: %s", selection_path(), rule.line,
                     option, static_cast<int>(strcspn(text, " ")), text,
                     lang_hooks.decl_printable_name(of.decl, 1), fault);
        if (fault)
            return false;
        has_result |= value.is_result;
    } while (*rest++ == '*');
    needs_result |= has_result;
    if (is_sum)
        sums.safe_push({text, has_result, create_tmp_reg(uint64_type_node, "amount")});
    else
        by_is_result = has_result;
    return true;
}

value_maker::value_maker(const probe_maker &inner, const selection_rule &rule, uint64_t function,
                         const subject &of)
    : inner(inner), rule(rule), of(of)
{
    if (!of.decl)
        return;
    text_buffer enumerators = {}, summed = {};
    char type[2] = "";
    if (rule.by && accept("by=", rule.by, false)) {
        const char *text = by = rule.by;
        operand value(of, text);
        type[0] = type_of(value);
        list_enumerators(value.type, &enumerators);
    }
    for (const char *text = rule.sums; text && *text; text = strchr(text, ' ') + 1) {
        if (accept("+sum=", text, true))
            text_buffer_append(&summed, text, strcspn(text, " ") + 1);
    }
    if (by || summed.text)
        add_values_to_catalog(function, by ? by : "", type,
                              enumerators.text ? enumerators.text : "",
                              summed.text ? summed.text : "");
    free(enumerators.text);
    free(summed.text);
    tree returned = of.call ? gimple_call_return_type(of.call) : NULL_TREE;
    if (needs_result && of.call && !gimple_call_lhs(of.call) && !gimple_call_noreturn_p(of.call) &&
        !TREE_ADDRESSABLE(returned))
        gimple_call_set_lhs(of.call, create_tmp_var(returned, "result"));
}

void value_maker::add_by(gimple_seq *out, tree result) const
{
    const char *text = by;
    operand value(of, text);
    unsigned flags = by_is_result ? SELPROF_VALUE_IS_RESULT : 0;
    tree note_number =
        ENTRY_POINT(note_number, void_type_node, uint64_type_node, unsigned_type_node);
    tree if_null = create_artificial_label(UNKNOWN_LOCATION);
    tree done = create_artificial_label(UNKNOWN_LOCATION);
    tree loaded = value.load(out, result, if_null);
    if (value.is_text()) {
        HOST_WIDE_INT size =
            TREE_CODE(value.type) == ARRAY_TYPE ? int_size_in_bytes(value.type) : -1;
        /* An array of one character or none at the end of a struct may be longer. */
        gimple_seq_add_stmt(out, call(NULL_TREE,
                                      ENTRY_POINT(note_text, void_type_node, const_ptr_type_node,
                                                  uint64_type_node, unsigned_type_node),
                                      loaded, build_int_cst(uint64_type_node, size > 1 ? size : -1),
                                      flags_of(flags)));
    } else {
        loaded = as_bits(out, loaded);
        gimple_seq_add_stmt(out, call(NULL_TREE, note_number, loaded, flags_of(flags)));
    }
    gimple_seq_add_stmt(out, gimple_build_goto(done));
    gimple_seq_add_stmt(out, gimple_build_label(if_null));
    gimple_seq_add_stmt(out, call(NULL_TREE, note_number, build_zero_cst(uint64_type_node),
                                  flags_of(flags | SELPROF_VALUE_IS_NULL)));
    gimple_seq_add_stmt(out, gimple_build_label(done));
}

void value_maker::add_sum(gimple_seq *out, unsigned index, tree result, unsigned flags) const
{
    const sum &each = sums[index];
    if (each.is_result)
        multiply(out, each.amount, of, each.text, result);
    gimple_seq_add_stmt(out, call(NULL_TREE,
                                  ENTRY_POINT(add_to_sum, void_type_node, uint64_type_node,
                                              unsigned_type_node, unsigned_type_node),
                                  each.amount, flags_of(index), flags_of(flags)));
}

gimple_seq value_maker::make(marker_kind kind, tree result, location_t location) const
{
    gimple_seq added = nullptr;
    bool is_entry = kind == marker_kind::entry;
    if (of.call && kind == marker_kind::exit)
        result = gimple_call_lhs(of.call);
    if (by && (by_is_result ? !!result : is_entry))
        add_by(&added, result);
    for (unsigned index = 0; index < sums.length(); index++) {
        const sum &each = sums[index];
        if (is_entry) {
            gimple_seq_add_stmt(&added,
                                gimple_build_assign(each.amount, build_one_cst(uint64_type_node)));
            multiply(&added, each.amount, of, each.text, NULL_TREE);
        }
        if (is_entry && !each.is_result)
            add_sum(&added, index, NULL_TREE, 0);
        else if (result && (each.is_result || by_is_result))
            add_sum(&added, index, result,
                    SELPROF_VALUE_IS_RESULT | (each.is_result ? 0 : SELPROF_VALUE_SKIPS_PATH));
    }
    for (auto position = gsi_start(added); !gsi_end_p(position); gsi_next(&position)) {
        gimple_set_location(gsi_stmt(position), location);
        gimple_set_block(gsi_stmt(position), DECL_INITIAL(current_function_decl));
    }
    gimple_seq probes = inner.make(kind, result, location);
    gimple_seq made = is_entry ? probes : added;
    gimple_seq_add_seq(&made, is_entry ? added : probes);
    return made;
}
