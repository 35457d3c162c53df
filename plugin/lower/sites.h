/* The sites of the function being compiled, and the placeholders that name them.
 *
 * Markers are calls, and so keep the optimisers from moving loads and stores. Once inlining is
 * over they give way to placeholders, which keep only their order among side effects. */
#ifndef SELPROF_PLUGIN_LOWER_SITES_H
#define SELPROF_PLUGIN_LOWER_SITES_H

#include "plugin/mark/marker.h"

#include "abi/probe.h"

constexpr int NO_SITE = -1;

/* All calls of one function from one site. A parent has a lower index than its children. */
struct site {
    uint64_t function;
    unsigned flags;
    int parent;
    int root; /* of its nest; a very large nest is cut into several */
    unsigned depth, nest_size;
    bool lacks_cleanup;

    /* How much it holds, its callees included, before it is optimised. */
    unsigned entries, statements;
    bool has_movable_call;
    const class loop *entry_loop;

    /* Where it counts, once it is. */
    bool is_live;
    unsigned offset;
};

extern vec<site> sites;

struct placeholder {
    marker_kind kind;
    uint64_t subject; /* a site's index; for `count`, the function, and later its counter */
};

inline bool names_site(const placeholder &what)
{
    return what.kind != marker_kind::none && what.kind != marker_kind::count &&
           what.kind != marker_kind::load_counters;
}

inline bool is_root(int index)
{
    return sites[index].root == index;
}

inline bool is_brief(int index)
{
    return sites[index].flags & SELPROF_SITE_BRIEF;
}

gimple *build_placeholder(const placeholder &what, bool orders_memory);
placeholder read_placeholder(const gimple *statement);

/* A pin is an empty statement that needs a value, which must so be computed before it. */
gimple *build_pin(const char *constraint, tree value);
bool is_pin(const gimple *statement);

/* Numbers them in their uids, and removes the pins whose values nothing else needs. */
void collect_placeholders(function *body, vec<gimple *> &placeholders);

/* The last placeholder of the same kind before this one, if whatever passes that is sure to come
 * here too; or null. */
const gimple *inseparable_from(gimple *statement);

#endif
