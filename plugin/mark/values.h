/* The calls that abi/values.h describes. They are ordinary ones, made at marking time. */
#ifndef SELPROF_PLUGIN_MARK_VALUES_H
#define SELPROF_PLUGIN_MARK_VALUES_H

#include "plugin/mark/operand.h"
#include "plugin/mark/placement.h"

/* Other probes, and within them the calls for the rule's `by=` and `+sum=`. */
class value_maker : public probe_maker
{
  public:
    /* Adds the values to the catalog, which must have the function. If that lacks one and the rule
     * names it, the compilation fails. A coroutine's body, whose `of.decl` is null, has none. */
    value_maker(const probe_maker &inner, const selection_rule &rule, uint64_t function,
                const subject &of);

    gimple_seq make(marker_kind kind, tree result, location_t location) const override;

  private:
    bool accept(const char *option, const char *text, bool is_sum);
    void add_by(gimple_seq *out, tree result) const;
    void add_sum(gimple_seq *out, unsigned index, tree result, unsigned flags) const;

    const probe_maker &inner;
    const selection_rule &rule;
    subject of;
    const char *by = nullptr;
    bool by_is_result = false, needs_result = false;

    struct sum {
        const char *text; /* up to a blank */
        bool is_result;
        tree amount; /* the product of its factors that are known at the entry */
    };
    auto_vec<sum> sums;
};

#endif
