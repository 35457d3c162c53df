#include "plugin/emit/linux/brief.h"

namespace
{

/* A site is taken to be brief until one of its entries shows that it is not. */
void make_live(int index)
{
    for (; index != NO_SITE && !sites[index].is_live; index = sites[index].parent) {
        site &each = sites[index];
        each.is_live = true;
        each.entries = 0;
        if (!is_root(index) && !demands_of(index))
            each.flags |= SELPROF_SITE_BRIEF;
    }
}

} // namespace

void find_brief_sites(const vec<gimple *> &placeholders)
{
    for (gimple *statement : placeholders) {
        placeholder found = read_placeholder(statement);
        if (found.adds_to_nest()) {
            for (uint64_t member : groups[found.subject])
                make_live(member);
        } else if (found.is(probe_kind::entry) || found.is_end()) {
            make_live(found.subject);
        }
        if (!found.is(probe_kind::entry))
            continue;
        sites[found.subject].entries++;
        if (is_brief(found.subject) && !exits_soon(statement))
            sites[found.subject].flags &= ~SELPROF_SITE_BRIEF;
    }
    for (unsigned index = sites.length(); index--;) {
        if (sites[index].is_live && !is_brief(index) && sites[index].parent != NO_SITE)
            sites[sites[index].parent].flags &= ~SELPROF_SITE_BRIEF;
    }
}
