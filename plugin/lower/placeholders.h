/* Placeholders: what stands for a probe from the end of inlining to the end of optimisation.
 *
 * Markers are calls, and so keep the optimisers from moving loads and stores. A placeholder is a
 * volatile asm statement, which keeps only its order among side effects. */
#ifndef SELPROF_PLUGIN_LOWER_PLACEHOLDERS_H
#define SELPROF_PLUGIN_LOWER_PLACEHOLDERS_H

#include "plugin/lower/sites.h"
#include "plugin/support/statements.h"

enum class probe_kind {
    none,

    /* The subject is a site. */
    entry,
    exit,
    unwind,      /* an exception leaves the site */
    tail_exit,   /* the exit, made early because a tail call follows */
    tail_jump,   /* marks that call, whose caller is this innermost site; or NO_SITE */
    check_owner, /* ahead of a loop, so that its entries need no check */

    /* The subject is a function with the mode `count`. */
    count,
    load_counters, /* ahead of a loop, for its counts */

    /* The subject is a group, whose calls have been made `value` times in a loop. */
    add_counts,
    add_to_open_nest,
    add_to_closed_nest, /* the group has the nest's root, whose block must be looked up */

    /* These set `value`, which picks one of two versions of some code. */
    loop_choice, /* see lower/loops.h */
    tail_choice, /* see lower/tail_calls.h; the subject is as for tail_jump */

    /* These only mark a place. */
    kept_call, /* follows a tail call that keeps its frame */
    pure_call  /* the source has a call here; see lower/pure_calls.h */
};

struct placeholder {
    probe_kind kind;
    int64_t subject;
    tree value;

    bool is(probe_kind wanted) const
    {
        return kind == wanted;
    }

    bool is_end() const
    {
        return is(probe_kind::exit) || is(probe_kind::unwind) || is(probe_kind::tail_exit);
    }

    bool adds_to_nest() const
    {
        return is(probe_kind::add_to_open_nest) || is(probe_kind::add_to_closed_nest);
    }

    bool adds_counts() const
    {
        return is(probe_kind::add_counts) || adds_to_nest();
    }

    bool is_choice() const
    {
        return is(probe_kind::loop_choice) || is(probe_kind::tail_choice);
    }

    explicit operator bool() const
    {
        return kind != probe_kind::none;
    }
};

gimple *build_placeholder(const placeholder &what, bool orders_memory = false);
placeholder read_placeholder(const gimple *statement);

/* Set by the passes that make the first placeholders of a function, and cleared by the last. */
inline bool has_placeholders;

/* The edge that is taken when the choice is true; or null if it no longer ends its block. */
edge edge_if_chosen(const gimple *choice);

/* Takes it out, once a probe stands before it. A choice's value must have been defined anew. */
void remove_placeholder(gimple *statement);

/* Replace a choice with a constant. The caller must have GCC clean up the graph. */
void settle_choice(gimple *choice, bool answer);

/* A pin is an empty statement that needs a value, which must so be computed before it. */
gimple *build_pin(const char *constraint, tree value);
bool is_pin(const gimple *statement);

void list_placeholders(function *body, probe_kind kind, vec<gimple *> &found);

/* Lists all the placeholders, and numbers them in their uids. Removes the pins whose values nothing
 * else needs. */
void collect_placeholders(function *body, vec<gimple *> &placeholders);

/* The last placeholder of the same kind before this one, if whatever passes that is sure to come
 * here too; or null. */
const gimple *inseparable_from(gimple *statement);

/* Whether every way from this entry to its exit has only a few instructions, and no call or loop.
 */
bool exits_soon(gimple *entry);

#endif
