/* The sites of the function being compiled: which selected call lies within which. */
#ifndef SELPROF_PLUGIN_LOWER_SITES_H
#define SELPROF_PLUGIN_LOWER_SITES_H

#include "plugin/support/gcc.h"

#include "abi/probe.h"

constexpr int NO_SITE = -1;

/* How often a nest may list brief sites, and still have room to list each of its sites once. */
constexpr unsigned MAX_BRIEF_COUNTS = SELPROF_MAX_SITES - SELPROF_MAX_NODES;

/* All calls of one function from one site. A parent has a lower index than its children. */
struct site {
    uint64_t function;
    unsigned flags;
    int parent;
    int root; /* of its nest, which is cut where it grows too large or changes to or from standby */
    unsigned depth, nest_size;
    bool lacks_cleanup;
    bool is_loop; /* it stands for a loop, and not for a call */

    /* How much it holds, its callees included, before it is optimised. */
    unsigned entries, statements;
    bool has_pure_call;
    const class loop *entry_loop;

    /* Set when the nest is laid out: it still has a probe, and where in the block that counts. */
    bool is_live;
    unsigned offset;
};

inline vec<site> sites;

inline bool is_root(int index)
{
    return sites[index].root == index;
}

inline bool is_brief(int index)
{
    return sites[index].flags & SELPROF_SITE_BRIEF;
}

inline bool is_standby(int index)
{
    return sites[index].flags & SELPROF_SITE_STANDBY;
}

/* What its rule asks for that a wildcard with `auto` would not. */
inline unsigned demands_of(int index)
{
    return sites[index].flags & ~SELPROF_SITE_STANDBY;
}

/* Calls that are always made together, and so can share a counter. A group has either functions
 * with the mode `count`, or sites of one nest. A member stands once for each of its calls. */
using call_group = vec<uint64_t>;
inline vec<call_group> groups;

/* By group: the depth of the outermost sites that the loop enters. Those above are open after it.
 */
inline vec<unsigned> group_depths;

inline int root_of_group(int64_t group)
{
    return sites[groups[group][0]].root;
}

/* Before the next function. */
inline void forget_sites()
{
    sites.truncate(0);
    group_depths.truncate(0);
    while (!groups.is_empty())
        groups.pop().release();
}

#endif
