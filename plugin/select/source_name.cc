#include "plugin/select/source_name.h"

namespace
{

/* In a rule this character is a wildcard, so a name copied from a report still selects. */
constexpr char ELLIPSIS[] = "\xE2\x80\xA6";

constexpr int DEEPEST_LIST = 8;

bool is_global(tree scope)
{
    return !scope || TREE_CODE(scope) == TRANSLATION_UNIT_DECL ||
           (TREE_CODE(scope) == NAMESPACE_DECL && strcmp(identifier_of(scope), "::") == 0);
}

/* Stops descending once the text is over the limit, so its time follows the limit. */
class name_printer
{
  public:
    name_printer(int levels, size_t limit) : levels_left(levels), limit(limit)
    {
    }

    bool fits() const
    {
        return text.length() <= limit;
    }

    char *result()
    {
        text.safe_push('\0');
        return xstrdup(text.address());
    }

    /* A namespace, class or function, with its scope. */
    void print_entity(tree entity)
    {
        if (TREE_CODE(entity) == FUNCTION_DECL)
            entity = DECL_ORIGIN(coroutine_of(entity) ? coroutine_of(entity) : entity);
        tree scope = get_containing_scope(entity);
        if (!is_global(scope)) {
            print_entity(scope);
            put("::");
        }
        if (TYPE_P(entity))
            print_class(entity);
        else if (TREE_CODE(entity) == FUNCTION_DECL)
            print_function(entity);
        else if (DECL_P(entity) && DECL_NAME(entity))
            put(identifier_of(entity));
        else
            put("(anonymous namespace)");
    }

  private:
    void put(const char *piece)
    {
        for (; *piece; piece++)
            text.safe_push(*piece);
    }

    void print_class_identifier(tree type)
    {
        tree name = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type));
        if (name && names_lambda(name)) {
            put("{lambda(");
            put(ELLIPSIS);
            put(")}");
        } else {
            put(name && !IDENTIFIER_ANON_P(name) ? IDENTIFIER_POINTER(name) : "{unnamed type}");
        }
    }

    void print_class(tree type)
    {
        print_class_identifier(type);
        print_template_arguments(type);
    }

    void print_function(tree decl)
    {
        if (is_structor(decl)) {
            put(DECL_CXX_DESTRUCTOR_P(decl) ? "~" : "");
            print_class_identifier(DECL_CONTEXT(decl));
        } else if (strcmp(identifier_of(decl), "__conv_op ") == 0) {
            put("operator ");
            print_type(TREE_TYPE(TREE_TYPE(decl)));
        } else {
            put(identifier_of(decl));
        }
        print_template_arguments(decl);
        print_parameters(decl);
    }

    /* Leaves out `this`, and what GCC adds to constructors for virtual bases. */
    void print_parameters(tree decl)
    {
        tree types = TYPE_ARG_TYPES(TREE_TYPE(decl)), parameter = DECL_ARGUMENTS(decl);
        tree object = TREE_CODE(TREE_TYPE(decl)) == METHOD_TYPE ? TREE_VALUE(types) : NULL_TREE;
        auto_vec<tree, 8> items;
        for (bool is_first = true; types && types != void_list_node; is_first = false) {
            if (!(is_first && object) && !(parameter && DECL_ARTIFICIAL(parameter)))
                items.safe_push(TREE_VALUE(types));
            types = TREE_CHAIN(types);
            parameter = parameter ? DECL_CHAIN(parameter) : NULL_TREE;
        }
        print_list("(", items, ")");
        if (object)
            print_qualifiers(TREE_TYPE(object));
    }

    void print_template_arguments(tree entity)
    {
        tree arguments = lang_hooks.get_innermost_generic_parms(entity)
                             ? lang_hooks.get_innermost_generic_args(entity)
                             : NULL_TREE;
        if (!arguments)
            return;
        auto_vec<tree, 8> items;
        for (int i = 0; i < TREE_VEC_LENGTH(arguments); i++) {
            tree argument = TREE_VEC_ELT(arguments, i);
            tree pack = lang_hooks.types.get_argument_pack_elems(argument);
            for (int j = 0; j < (pack ? TREE_VEC_LENGTH(pack) : 1); j++)
                items.safe_push(pack ? TREE_VEC_ELT(pack, j) : argument);
        }
        print_list(text.last() == '<' ? " <" : "<", items, ">");
    }

    void print_list(const char *open, const vec<tree> &items, const char *close)
    {
        put(open);
        if (levels_left > 0) {
            levels_left--;
            for (unsigned i = 0; i < items.length() && fits(); i++) {
                put(i ? ", " : "");
                print_argument(items[i]);
            }
            levels_left++;
        } else if (!items.is_empty()) {
            put(ELLIPSIS);
        }
        put(*close == '>' && text.last() == '>' ? " " : "");
        put(close);
    }

    void print_argument(tree argument)
    {
        if (TYPE_P(argument))
            print_type(argument);
        else if (TREE_CODE(argument) == TEMPLATE_DECL)
            print_entity(argument);
        else if (tree_fits_shwi_p(argument))
            print_number(argument);
        else
            put(ELLIPSIS);
    }

    void print_number(tree constant)
    {
        char digits[sizeof "-9223372036854775808"];
        snprintf(digits, sizeof digits, HOST_WIDE_INT_PRINT_DEC, tree_to_shwi(constant));
        if (TREE_CODE(TREE_TYPE(constant)) == BOOLEAN_TYPE)
            put(integer_zerop(constant) ? "false" : "true");
        else
            put(digits);
    }

    void print_type(tree type)
    {
        tree plain = TYPE_MAIN_VARIANT(type);
        if (TREE_CODE(type) == POINTER_TYPE) {
            print_type(TREE_TYPE(type));
            put("*");
        } else if (TREE_CODE(type) == REFERENCE_TYPE) {
            print_type(TREE_TYPE(type));
            put(TYPE_REF_IS_RVALUE(type) ? "&&" : "&");
        } else if (!TYPE_IDENTIFIER(plain)) {
            put(ELLIPSIS);
        } else if (RECORD_OR_UNION_TYPE_P(type) || TREE_CODE(type) == ENUMERAL_TYPE) {
            print_entity(plain);
        } else {
            put(IDENTIFIER_POINTER(TYPE_IDENTIFIER(plain)));
        }
        print_qualifiers(type);
    }

    void print_qualifiers(tree type)
    {
        put(TYPE_READONLY(type) ? " const" : "");
        put(TYPE_VOLATILE(type) ? " volatile" : "");
    }

    auto_vec<char, 256> text;
    int levels_left;
    size_t limit;
};

} // namespace

const char *identifier_of(tree decl)
{
    constexpr char prefix[] = "__builtin_";
    const char *name = DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
    bool is_builtin = TREE_CODE(decl) == FUNCTION_DECL && fndecl_built_in_p(decl);
    return is_builtin && strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

bool is_structor(tree decl)
{
    return DECL_CXX_CONSTRUCTOR_P(decl) || DECL_CXX_DESTRUCTOR_P(decl);
}

char *source_name(tree decl, size_t limit)
{
    for (int levels = DEEPEST_LIST;; levels--) {
        name_printer printer(levels, limit);
        printer.print_entity(decl);
        if (printer.fits() || !levels)
            return printer.result();
    }
}

char *source_scope(tree decl, size_t limit)
{
    return is_global(DECL_CONTEXT(decl)) ? xstrdup("") : source_name(DECL_CONTEXT(decl), limit);
}
