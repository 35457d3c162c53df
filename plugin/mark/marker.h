/* Markers: what stands for a probe until inlining is over.
 *
 * A marker is a call of an internal function, which the inliner counts as free. It borrows those
 * of `omp ordered simd`, and has more than their one argument. An exit uses the result of its
 * entry, so that partial inlining cannot put the two into different functions. */
#ifndef SELPROF_PLUGIN_MARK_MARKER_H
#define SELPROF_PLUGIN_MARK_MARKER_H

#include "plugin/support/notes.h"
#include "plugin/support/statements.h"

enum class marker_kind { none, count, entry, exit, unwind };

inline bool is_end(marker_kind kind)
{
    return kind == marker_kind::exit || kind == marker_kind::unwind;
}

/* Among a marker's site flags, but not a site's: it stands around a loop. */
constexpr unsigned MARKS_LOOP = 1 << 16;

struct marker {
    marker_kind kind;
    uint64_t function;
    unsigned site_flags;
    bool is_also_counted = false; /* of an entry with `count standby`; see marker_maker */
};

gcall *build_marker(const marker &what, tree token, location_t location);
marker read_marker(const gimple *statement);
void remove_marker(gimple *statement);

/* While they are disguised, all markers of the unit are calls of a const function. No pass that
 * deletes dead code may run meanwhile. */
void disguise_markers(bool is_disguised);

/* It was made in code without exceptions, so its call has no `unwind` marker. */
bool lacks_cleanup(const gimple *entry);

#endif
