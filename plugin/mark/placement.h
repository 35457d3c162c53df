/* Where a function's probes go: at its entry, at each return, and on the way of an exception. */
#ifndef SELPROF_PLUGIN_MARK_PLACEMENT_H
#define SELPROF_PLUGIN_MARK_PLACEMENT_H

#include "plugin/mark/marker.h"
#include "plugin/select/choice.h"

class probe_maker
{
  public:
    /* For an entry, exit or unwind. `result` is what is being returned, or null. */
    virtual gimple_seq make(marker_kind kind, tree result, location_t location) const = 0;

  protected:
    ~probe_maker() = default;
};

/* The markers of one call, tied together by a token. */
class marker_maker : public probe_maker
{
  public:
    explicit marker_maker(const marker &entry)
        : entry(entry), token(create_tmp_reg(unsigned_type_node, "call"))
    {
    }

    gimple_seq make(marker_kind kind, tree, location_t location) const override
    {
        marker what = entry;
        what.kind = kind;
        gimple *made = build_marker(what, token, location);
        if (kind != marker_kind::entry || !what.is_also_counted)
            return made;
        return sequence_of(
            {build_marker({marker_kind::count, what.function, 0}, NULL_TREE, location), made});
    }

  private:
    marker entry;
    tree token;
};

/* The marker that starts a call of the function: an entry, or a count. */
marker marker_of(const choice &chosen);

/* Make these statements the function's body, and add the note. */
void set_marked_body(function *body, gimple_seq statements, const char *note);

/* The statements of a body, with probes before them and on every way out. */
gimple_seq with_entry_and_exits(function *body, gimple_seq statements, const probe_maker &probes,
                                bool is_coroutine_body);

#endif
