/* A VALUE of a rule, such as `c->cmd->name`, as it applies to one function or one call. */
#ifndef SELPROF_PLUGIN_MARK_OPERAND_H
#define SELPROF_PLUGIN_MARK_OPERAND_H

#include "plugin/support/statements.h"

#include "selection/base/text.h"

/* The function, and the call of it if the probes go around that. */
struct subject {
    tree decl;
    gcall *call;
};

class operand
{
  public:
    /* Takes the value at the start of `text`, and moves that past it. */
    operand(const subject &of, const char *&text);
    ~operand()
    {
        free(fault);
    }
    operand(const operand &) = delete;
    operand &operator=(const operand &) = delete;

    bool is_text() const;

    /* Adds the statements that load it, and gives a register; for an array, its address. They jump
     * to `if_null` at a null pointer. `result` is what the function returns. */
    tree load(gimple_seq *out, tree result, tree if_null) const;

    char *fault = nullptr; /* why the function lacks it; the rest then means nothing */
    tree type = NULL_TREE;
    bool is_result = false;
    bool is_string = false; /* a std::string, which stands for the pointer to its characters */

  private:
    void find_start(const subject &of, slice name);
    void find_field(slice name, bool has_arrow);
    void follow_pointer();
    void follow_reference();

    tree start = NULL_TREE, start_type = NULL_TREE;
    auto_vec<tree> steps; /* a field; or null, to follow a pointer */
};

/* Adds `register = value`, converted to the type. */
tree copy_as(gimple_seq *out, tree type, tree value);

#endif
