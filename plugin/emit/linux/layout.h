/* Laying out the function's nests, now that it is known what is left of each site. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_LAYOUT_H
#define SELPROF_PLUGIN_EMIT_LINUX_LAYOUT_H

#include "plugin/lower/placeholders.h"

struct nest {
    uint64_t key;
    unsigned label; /* of its description in the object */
};

class layout
{
  public:
    /* Sets the sites' offsets, and writes the nests out. */
    layout(const vec<gimple *> &placeholders, uint64_t physical_function);

    const nest &nest_of(int index) const
    {
        return nests[sites[index].root];
    }

    /* Where the entry of a brief site, or a group, counts; or -1 if another probe counts for it. */
    int counter_of(const gimple *entry) const
    {
        return counters[gimple_uid(entry)];
    }

  private:
    struct brief_counter {
        int site;
        unsigned offset;
        bool is_free;
    };

    unsigned add_counter(int root);
    void place_group_counters(const vec<gimple *> &placeholders);
    void place_counters(const vec<gimple *> &placeholders);
    void describe_nests(uint64_t physical_function);

    uint16_t frame_kib;
    auto_vec<nest> nests;           /* by root */
    auto_vec<unsigned> block_sizes; /* by root */
    auto_vec<int> counters;         /* by placeholder */
    auto_vec<brief_counter> brief_counters;
};

#endif
