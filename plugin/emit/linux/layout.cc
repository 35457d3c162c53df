#include "plugin/emit/linux/layout.h"

#include "abi/probe.h"
#include "plugin/emit/linux/object.h"
#include "plugin/support/hash.h"

namespace
{

/* In the inliner's units of time, where most instructions are 1: a few nanoseconds at most. */
constexpr int BRIEF_TIME = 16;
constexpr unsigned MAX_BRIEF_STEPS = 200;

/* Whether every way from here to the site's exit is short. A loop makes one that is not. */
bool exits_soon(gimple_stmt_iterator position, int index, int time, unsigned &steps)
{
    if (++steps > MAX_BRIEF_STEPS)
        return false;
    for (; !gsi_end_p(position); gsi_next(&position)) {
        gimple *statement = gsi_stmt(position);
        placeholder found = read_placeholder(statement);
        if (found.kind == marker_kind::exit && static_cast<int>(found.subject) == index)
            return true;
        if (found.kind == marker_kind::entry && !is_brief(found.subject))
            return false;
        if (found.kind != marker_kind::none || is_pin(statement))
            continue;
        if (is_real_call(statement) || gimple_code(statement) == GIMPLE_ASM ||
            gimple_has_volatile_ops(statement) || stmt_could_throw_p(cfun, statement))
            return false;
        if ((time += estimate_num_insns(statement, &eni_time_weights)) > BRIEF_TIME)
            return false;
    }
    edge next;
    edge_iterator edges;
    FOR_EACH_EDGE(next, edges, gsi_bb(position)->succs) {
        if (next->dest == EXIT_BLOCK_PTR_FOR_FN(cfun) ||
            !exits_soon(gsi_start_bb(next->dest), index, time, steps))
            return false;
    }
    return true;
}

int deeper_first(const void *one, const void *other)
{
    const gimple *first = *static_cast<gimple *const *>(one);
    const gimple *second = *static_cast<gimple *const *>(other);
    int by_site = int(read_placeholder(second).subject) - int(read_placeholder(first).subject);
    return by_site ? by_site : int(gimple_uid(first)) - int(gimple_uid(second));
}

void find_brief_sites(const vec<gimple *> &placeholders)
{
    auto_vec<gimple *> entries;
    for (gimple *statement : placeholders) {
        placeholder found = read_placeholder(statement);
        if (!names_site(found))
            continue;
        for (int index = found.subject; index != NO_SITE && !sites[index].is_live;
             index = sites[index].parent) {
            site &each = sites[index];
            each.is_live = true;
            each.entries = 0;
            if (!is_root(index) && !each.flags)
                each.flags = SELPROF_SITE_BRIEF;
        }
        if (found.kind == marker_kind::entry) {
            sites[found.subject].entries++;
            entries.safe_push(statement);
        }
    }
    entries.qsort(deeper_first);
    for (gimple *entry : entries) {
        int index = read_placeholder(entry).subject;
        gimple_stmt_iterator after = gsi_for_stmt(entry);
        gsi_next(&after);
        unsigned steps = 0;
        if (is_brief(index) && !exits_soon(after, index, 0, steps))
            sites[index].flags &= ~SELPROF_SITE_BRIEF;
    }
    for (unsigned index = sites.length(); index--;) {
        if (sites[index].is_live && !is_brief(index) && sites[index].parent != NO_SITE)
            sites[sites[index].parent].flags &= ~SELPROF_SITE_BRIEF;
    }
}

} // namespace

layout::layout(const vec<gimple *> &placeholders, uint64_t physical_function)
{
    find_brief_sites(placeholders);
    nests.safe_grow_cleared(sites.length());
    block_sizes.safe_grow_cleared(sites.length());
    for (unsigned index = 0; index < sites.length(); index++) {
        site &each = sites[index];
        if (each.is_live && !is_brief(index)) {
            each.offset = block_sizes[each.root];
            block_sizes[each.root] += each.offset ? sizeof(selprof_node) : sizeof(selprof_block);
        }
    }
    place_counters(placeholders);
    for (unsigned index = 0; index < sites.length(); index++) {
        if (sites[index].is_live && is_root(index))
            describe_nest(index, physical_function);
    }
}

/* An entry that always follows another needs no counter of its own, if that other is the only
 * one to use its counter. */
void layout::place_counters(const vec<gimple *> &placeholders)
{
    auto_vec<unsigned> sole_counter; /* by placeholder; 0 for none */
    sole_counter.safe_grow_cleared(placeholders.length());
    counters.safe_grow_cleared(placeholders.length());
    for (gimple *statement : placeholders) {
        placeholder found = read_placeholder(statement);
        if (found.kind != marker_kind::entry)
            continue;
        site &each = sites[found.subject];
        unsigned &offset = sole_counter[gimple_uid(statement)];
        if (!is_brief(found.subject)) {
            offset = each.entries == 1 ? each.offset + offsetof(selprof_node, calls) : 0;
            continue;
        }
        /* A site's entries fall back on one counter, before a nest outgrows its limits. */
        bool has_room = brief_counters.length() < SELPROF_MAX_SITES;
        const gimple *before = has_room ? inseparable_from(statement) : nullptr;
        if (before && sites[read_placeholder(before).subject].root == each.root)
            offset = sole_counter[gimple_uid(before)];
        int &counter = counters[gimple_uid(statement)];
        if (offset) {
            counter = -1;
        } else if (has_room || !each.offset) {
            counter = block_sizes[each.root];
            block_sizes[each.root] += sizeof(uint64_t);
            (has_room ? offset : each.offset) = counter;
        } else {
            counter = each.offset;
            continue;
        }
        brief_counters.safe_push({static_cast<int>(found.subject), offset ? offset : each.offset});
    }
    brief_counters.qsort([](const void *one, const void *other) {
        const brief_counter &first = *static_cast<const brief_counter *>(one);
        const brief_counter &second = *static_cast<const brief_counter *>(other);
        return first.site != second.site ? first.site - second.site
                                         : int(first.offset) - int(second.offset);
    });
}

void layout::describe_nest(int root, uint64_t physical_function)
{
    auto_vec<selprof_site> described;
    auto_vec<int> position; /* by site, from the root on: one entry that describes it */
    position.safe_grow_cleared(sites.length() - root);
    auto describe = [&](int index, unsigned offset) {
        const site &each = sites[index];
        uint16_t parent = index == root ? 0 : position[each.parent - root];
        position[index - root] = described.length();
        described.safe_push({each.function, offset, parent, static_cast<uint16_t>(each.flags)});
    };
    for (unsigned index = root; index < sites.length(); index++) {
        if (sites[index].root == root && sites[index].is_live && !is_brief(index))
            describe(index, sites[index].offset);
    }
    for (const brief_counter &each : brief_counters) {
        if (sites[each.site].root == root)
            describe(each.site, each.offset);
    }

    hasher key;
    for (const selprof_site &each : described)
        key.add(each.function).add(each.offset).add(each.parent).add(each.flags);
    selprof_nest header = {key.add(physical_function).result(), block_sizes[root],
                           described.length(), physical_function};
    nests[root] = {header.key, write_nest(header, described.address())};
}
