/* The tail of a call: what lies between it and the function's return. */
#ifndef SELPROF_PLUGIN_LOWER_TAIL_H
#define SELPROF_PLUGIN_LOWER_TAIL_H

#include "plugin/lower/placeholders.h"

/* The one way out of a block that is not an exception's; or null. */
edge normal_way_out(basic_block block);

/* Whether an exception from the call would meet nothing but probes in this function. */
bool throws_past_probes(gimple *call);

class tail
{
  public:
    explicit tail(gcall *call);

    /* Nothing but placeholders keeps GCC from seeing a tail call. */
    bool is_tail_call() const
    {
        return last;
    }

    bool has_probes() const
    {
        return !probes.is_empty();
    }

    /* Of the sites that are open at the call; or NO_SITE. */
    int innermost = NO_SITE;

    /* The placeholders, a tail_jump, and then a copy of the call that returns at once. */
    gimple_seq build_jumping_version();

  private:
    struct step {
        gimple *statement; /* an assignment, or a phi */
        edge taken;        /* the way into a phi */
    };

    /* `is_equal` picks the way at a comparison of the call's result. */
    tail(gcall *call, bool is_equal);
    bool take(gimple *statement);
    bool take(placeholder found);
    edge way_out_of(basic_block block, bool is_equal);
    tree origin_of(tree value) const;
    bool returns_alike(const tail &if_equal);
    gimple *copy(gimple *original);

    gcall *call;
    greturn *last = nullptr;
    tree compared_with = NULL_TREE;
    bool returns_result =
        false; /* the function returns the call's result, by way of that comparison */
    auto_vec<placeholder> probes;
    auto_vec<step> steps;
    hash_map<tree, tree> renamed;
    unsigned assignments = 0, entered = 0;
};

#endif
