#include "plugin/mark/operand.h"

extern "C" {
#include "selection/base/memory.h"
}

namespace
{

bool is_named(tree decl, slice name)
{
    if (!DECL_NAME(decl))
        return false;
    const char *own = IDENTIFIER_POINTER(DECL_NAME(decl));
    return lang_GNU_Fortran() ? slice_is_in_any_case(name, own) : slice_is(name, own);
}

void list_name(text_buffer *list, const char *name)
{
    if (list->length)
        text_buffer_append(list, ", ", 2);
    text_buffer_append(list, name, strlen(name));
}

/* Base classes and anonymous members are fields without a name. A class's own fields hide theirs.
 */
bool find_path(tree type, slice name, vec<tree> &path, text_buffer *names)
{
    for (bool is_nested : {false, true}) {
        for (tree field = TYPE_FIELDS(TYPE_MAIN_VARIANT(type)); field; field = DECL_CHAIN(field)) {
            if (TREE_CODE(field) != FIELD_DECL || !DECL_FIELD_OFFSET(field) ||
                TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST)
                continue;
            path.safe_push(field);
            if (is_nested ? !DECL_NAME(field) && RECORD_OR_UNION_TYPE_P(TREE_TYPE(field)) &&
                                find_path(TREE_TYPE(field), name, path, names)
                          : is_named(field, name))
                return true;
            path.pop();
            if (!is_nested && DECL_NAME(field) && !DECL_ARTIFICIAL(field))
                list_name(names, IDENTIFIER_POINTER(DECL_NAME(field)));
        }
    }
    return false;
}

/* libstdc++'s, in either ABI. Its characters end in a zero, as a C string's do. */
bool is_std_string(tree type)
{
    tree name = RECORD_OR_UNION_TYPE_P(type) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
    return name && id_equal(name, "basic_string");
}

struct parameter {
    tree decl; /* null if a prototype does not give it */
    tree type, value;
};

void list_parameters(const subject &of, vec<parameter> &all)
{
    tree decl = DECL_ARGUMENTS(of.decl);
    for (; !of.call && decl; decl = DECL_CHAIN(decl))
        all.safe_push({decl, TREE_TYPE(decl), decl});
    /* GIMPLE drops conversions between pointers, so an argument's own type may be another. */
    tree types = TYPE_ARG_TYPES(TREE_TYPE(of.decl));
    for (unsigned index = 0; of.call && index < gimple_call_num_args(of.call); index++) {
        tree value = gimple_call_arg(of.call, index), type = TREE_TYPE(value);
        if (types && POINTER_TYPE_P(type) && TREE_ADDRESSABLE(TREE_VALUE(types)))
            type = build_reference_type(TREE_VALUE(types));
        else if (types && (POINTER_TYPE_P(type)
                               ? POINTER_TYPE_P(TREE_VALUE(types))
                               : INTEGRAL_TYPE_P(type) && INTEGRAL_TYPE_P(TREE_VALUE(types))))
            type = TREE_VALUE(types);
        all.safe_push({decl, type, value});
        decl = decl ? DECL_CHAIN(decl) : NULL_TREE;
        types = types ? TREE_CHAIN(types) : NULL_TREE;
    }
}

tree load_as(gimple_seq *out, tree type, tree place)
{
    return copy_as(out, type, is_gimple_val(place) ? place : copy_as(out, TREE_TYPE(place), place));
}

} // namespace

tree copy_as(gimple_seq *out, tree type, tree value)
{
    tree copy = create_tmp_reg(TYPE_MAIN_VARIANT(type), "value");
    gimple_seq_add_stmt(out, useless_type_conversion_p(type, TREE_TYPE(value))
                                 ? gimple_build_assign(copy, value)
                                 : gimple_build_assign(copy, NOP_EXPR, value));
    return copy;
}

operand::operand(const subject &of, const char *&text)
{
    find_start(of, {text, word_length(text)});
    text += word_length(text);
    while (*text == '.' || *text == '-') {
        bool has_arrow = *text == '-';
        text += has_arrow ? strlen("->") : strlen(".");
        if (!fault)
            find_field({text, word_length(text)}, has_arrow);
        text += word_length(text);
    }
    is_string = !fault && is_std_string(type);
    if (is_string) {
        for (const char *field : {"_M_dataplus", "_M_p"})
            if (!fault)
                find_field({field, strlen(field)}, false);
    }
}

void operand::find_start(const subject &of, slice name)
{
    tree returned = of.call ? gimple_call_return_type(of.call) : TREE_TYPE(DECL_RESULT(of.decl));
    is_result = slice_is(name, "return");
    if (is_result && (of.call ? gimple_call_must_tail_p(of.call) : has_musttail(cfun))) {
        fault = xstrdup("it has a musttail call, whose result it never sees");
        return;
    }
    if (is_result && !VOID_TYPE_P(returned))
        type = returned;

    auto_vec<parameter> parameters;
    list_parameters(of, parameters);
    text_buffer names = {};
    unsigned number = 0;
    for (const parameter &each : parameters) {
        bool is_this = &each == parameters.begin() && TREE_CODE(TREE_TYPE(of.decl)) == METHOD_TYPE;
        if (!is_this && each.decl && DECL_ARTIFICIAL(each.decl))
            continue;
        char position[16] = "this";
        if (!is_this)
            snprintf(position, sizeof position, "$%u", ++number);
        if (slice_is(name, position) || (each.decl && is_named(each.decl, name))) {
            start = each.value;
            type = each.type;
        }
        list_name(&names, each.decl && DECL_NAME(each.decl)
                              ? IDENTIFIER_POINTER(DECL_NAME(each.decl))
                              : position);
    }
    if (!VOID_TYPE_P(returned))
        list_name(&names, "return");
    start_type = type;
    if (type)
        follow_reference();
    else
        fault = xasprintf("it has %s", names.text ? names.text : "no parameter and no result");
    free(names.text);
}

void operand::follow_pointer()
{
    steps.safe_push(NULL_TREE);
    type = TREE_TYPE(type);
}

/* In Fortran, a pointer stands for what it points to as well. */
void operand::follow_reference()
{
    while (TREE_CODE(type) == REFERENCE_TYPE ||
           (lang_GNU_Fortran() && POINTER_TYPE_P(type) && !VOID_TYPE_P(TREE_TYPE(type))))
        follow_pointer();
}

/* Either of '.' and '->' follows a pointer, since only one thing can be meant. */
void operand::find_field(slice name, bool has_arrow)
{
    if (POINTER_TYPE_P(type))
        follow_pointer();
    const char *sign = has_arrow ? "->" : ".";
    text_buffer names = {};
    if (!RECORD_OR_UNION_TYPE_P(type)) {
        fault = xasprintf("what stands before '%s%.*s' has no fields", sign, SLICE_SHOWN(name));
    } else if (!COMPLETE_TYPE_P(TYPE_MAIN_VARIANT(type))) {
        fault = xasprintf("the type before '%s%.*s' is not defined in this file", sign,
                          SLICE_SHOWN(name));
    } else if (!find_path(type, name, steps, &names)) {
        fault = xasprintf("in place of '%s%.*s' there are %s", sign, SLICE_SHOWN(name),
                          names.text ? names.text : "no fields");
    } else {
        tree field = steps.last();
        type = DECL_BIT_FIELD_TYPE(field) ? DECL_BIT_FIELD_TYPE(field) : TREE_TYPE(field);
        follow_reference();
    }
    free(names.text);
}

bool operand::is_text() const
{
    return (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE) && !lang_GNU_Fortran() &&
           TYPE_MAIN_VARIANT(TREE_TYPE(type)) == char_type_node;
}

tree operand::load(gimple_seq *out, tree result, tree if_null) const
{
    tree place = unshare_expr(is_result ? result : start), place_type = start_type;
    for (tree field : steps) {
        if (field) {
            place_type = TREE_TYPE(field);
            place = build3(COMPONENT_REF, place_type, place, field, NULL_TREE);
            continue;
        }
        tree pointer = load_as(out, place_type, place);
        tree onward = create_artificial_label(UNKNOWN_LOCATION);
        gimple_seq_add_stmt(out,
                            gimple_build_cond(EQ_EXPR, pointer, build_zero_cst(TREE_TYPE(pointer)),
                                              if_null, onward));
        gimple_seq_add_stmt(out, gimple_build_label(onward));
        place = build_simple_mem_ref(pointer);
        place_type = TREE_TYPE(place);
    }
    if (TREE_CODE(type) != ARRAY_TYPE)
        return load_as(out, type, place);
    tree base = get_base_address(place);
    if (DECL_P(base))
        TREE_ADDRESSABLE(base) = true;
    return copy_as(out, const_ptr_type_node, build_fold_addr_expr(place));
}
