/* Building a volatile asm statement, operand by operand. */
#ifndef SELPROF_PLUGIN_SUPPORT_ASSEMBLY_H
#define SELPROF_PLUGIN_SUPPORT_ASSEMBLY_H

#include "plugin/support/gcc.h"

class assembly
{
  public:
    explicit assembly(const char *text) : text(text)
    {
    }

    assembly &out(const char *constraint, tree variable)
    {
        vec_safe_push(outputs, operand(constraint, variable));
        return *this;
    }

    assembly &in(const char *constraint, tree value)
    {
        vec_safe_push(inputs, operand(constraint, value));
        return *this;
    }

    assembly &clobber(const char *what)
    {
        vec_safe_push(clobbers, build_tree_list(NULL_TREE, string(what)));
        return *this;
    }

    assembly &may_jump_to(tree label)
    {
        vec_safe_push(labels, build_tree_list(NULL_TREE, label));
        return *this;
    }

    gasm *build()
    {
        gasm *statement = gimple_build_asm_vec(text, inputs, outputs, clobbers, labels);
        gimple_asm_set_volatile(statement, true);
        for (unsigned i = 0; i < vec_safe_length(outputs); i++) {
            if (TREE_CODE(TREE_VALUE((*outputs)[i])) == SSA_NAME)
                SSA_NAME_DEF_STMT(TREE_VALUE((*outputs)[i])) = statement;
        }
        return statement;
    }

  private:
    static tree string(const char *characters)
    {
        return build_string(strlen(characters) + 1, characters);
    }

    static tree operand(const char *constraint, tree value)
    {
        return build_tree_list(build_tree_list(NULL_TREE, string(constraint)), value);
    }

    const char *text;
    vec<tree, va_gc> *outputs = nullptr, *inputs = nullptr, *clobbers = nullptr, *labels = nullptr;
};

inline void write_string(FILE *out, const char *text)
{
    fputs("\t.string \"", out);
    for (; *text; text++) {
        if (ISPRINT(*text) && *text != '"' && *text != '\\')
            fputc(*text, out);
        else
            fprintf(out, "\\%03o", static_cast<unsigned char>(*text));
    }
    fputs("\"\n", out);
}

#endif
