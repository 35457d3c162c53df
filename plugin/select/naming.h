/* The names by which rules and reports know a function. */
#ifndef SELPROF_PLUGIN_SELECT_NAMING_H
#define SELPROF_PLUGIN_SELECT_NAMING_H

#include "plugin/support/gcc.h"

#include "selection/selection.h"

const char *symbol_of(tree decl);

class naming
{
  public:
    naming() = default;
    ~naming();
    naming(const naming &) = delete;
    naming &operator=(const naming &) = delete;

    /* Sets the names and the symbol in `facts`. They live as long as this object. */
    void describe(tree function, const selection *rules, selection_function &facts);

    /* A text that differs between the functions of a source line, but not between the variants
     * of a constructor. */
    const char *identity() const;

    /* Null, or a short name for a report whose demangler is older than this GCC's symbols. The
     * caller frees it. */
    char *spare_name() const;

    /* The name is just what the demangler makes of the symbol. */
    bool is_demangled = false;

  private:
    void describe_cxx(const selection *rules);
    void describe_fortran();

    tree decl = NULL_TREE;
    char *name = nullptr, *symbol = nullptr, *scoped_name = nullptr;
    bool is_abbreviated = false;
    auto_vec<const char *, 4> optional_scopes;
};

#endif
