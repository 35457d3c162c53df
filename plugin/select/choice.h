/* Whether a function is selected, and under what name. */
#ifndef SELPROF_PLUGIN_SELECT_CHOICE_H
#define SELPROF_PLUGIN_SELECT_CHOICE_H

#include "plugin/support/gcc.h"

#include "plugin/select/naming.h"
#include "plugin/select/source_file.h"
#include "selection/selection.h"

/* Ends the compilation if the file is faulty. */
void load_selection(const char *path);
const char *selection_path();

void set_plugin_path(const char *path);
const char *plugin_path();
const selection *loaded_selection();

class choice
{
  public:
    /* A callee is only declared here, and only a rule with `calls` selects it. */
    enum role { BODY, CALLEE };

    explicit choice(tree decl, role seen_as = BODY);

    /* With `count standby`, a function has sleeping probes besides its counter. */
    bool is_only_counted() const
    {
        return mode == SELECTION_COUNT && (!rule->standby || returns_twice);
    }

    /* The same for every copy and variant of the function, in every file. */
    uint64_t id() const;

    /* Null if it is not selected, and then the rest means nothing. */
    const selection_rule *rule = nullptr;
    selection_function facts = {};
    naming names;
    source_file file = {};
    selection_mode mode = SELECTION_AUTO;
    unsigned line = 0, last_line = 0;
    unsigned body_uid; /* tells apart the bodies in this file that have the same id */
    bool is_callee;
    bool is_local = false; /* no other object can call it by name */
    bool is_coroutine_body = false;
    bool returns_twice = false; /* of a callee: no exit can follow its call */
    bool is_shared = false;     /* other objects may have a copy */

  private:
    void locate(tree decl);

    bool has_vague_linkage = false;
};

#endif
