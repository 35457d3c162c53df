/* The calls that abi/metrics.h describes. They are ordinary ones, made at marking time, so that
 * the optimisers know that the program's own counter may run there. */
#ifndef SELPROF_PLUGIN_MARK_METERS_H
#define SELPROF_PLUGIN_MARK_METERS_H

#include "plugin/mark/placement.h"

#include "selection/selection.h"

/* The markers of one call, and within them the meter's calls if the rule has metrics. */
class meter_maker : public marker_maker
{
  public:
    meter_maker(const marker &entry, const selection_rule &rule)
        : marker_maker(entry), rule(rule),
          meter(rule.metrics && !rule.standby ? create_tmp_reg(ptr_type_node, "meter") : NULL_TREE)
    {
    }

    gimple_seq make(marker_kind kind, tree result, location_t location) const override;

  private:
    gcall *build_opening() const;
    gcall *build_closing() const;

    const selection_rule &rule;
    tree meter;
};

/* Whether it is the runtime's function that opens or closes a meter. */
bool is_meter_function(tree decl);

#endif
