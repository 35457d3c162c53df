#include "plugin/emit/linux/layout.h"

#include "abi/probe.h"
#include "plugin/emit/linux/frame_size.h"
#include "plugin/emit/linux/object.h"
#include "plugin/support/hash.h"

namespace
{

bool has_node(int index)
{
    return sites[index].is_live && !is_brief(index) && !is_standby(index);
}

} // namespace

layout::layout(const vec<gimple *> &placeholders, uint64_t physical_function)
    : frame_kib(estimate_frame_kib(cfun))
{
    nests.safe_grow_cleared(sites.length());
    block_sizes.safe_grow_cleared(sites.length());
    for (unsigned index = 0; index < sites.length(); index++) {
        site &each = sites[index];
        if (has_node(index)) {
            each.offset = block_sizes[each.root];
            block_sizes[each.root] += each.offset ? sizeof(selprof_node) : sizeof(selprof_block);
        }
    }
    counters.safe_grow_cleared(placeholders.length());
    place_group_counters(placeholders);
    place_counters(placeholders);
    describe_nests(physical_function);
}

/* GCC may have copied a group's placeholder. The copies share its counter. */
void layout::place_group_counters(const vec<gimple *> &placeholders)
{
    auto_vec<unsigned> offsets; /* by group; 0 for none */
    offsets.safe_grow_cleared(groups.length());
    for (gimple *statement : placeholders) {
        placeholder found = read_placeholder(statement);
        if (!found.adds_to_nest())
            continue;
        unsigned &offset = offsets[found.subject];
        if (!offset) {
            offset = add_counter(root_of_group(found.subject));
            for (uint64_t member : groups[found.subject])
                brief_counters.safe_push({static_cast<int>(member), offset, true});
        }
        counters[gimple_uid(statement)] = offset;
    }
}

unsigned layout::add_counter(int root)
{
    return (block_sizes[root] += sizeof(uint64_t)) - sizeof(uint64_t);
}

/* An entry that always follows another needs no counter of its own, if that other is the only
 * one to use its counter. */
void layout::place_counters(const vec<gimple *> &placeholders)
{
    auto_vec<unsigned> sole_counter; /* by placeholder; 0 for none */
    sole_counter.safe_grow_cleared(placeholders.length());
    for (gimple *statement : placeholders) {
        placeholder found = read_placeholder(statement);
        if (!found.is(probe_kind::entry))
            continue;
        site &each = sites[found.subject];
        unsigned &offset = sole_counter[gimple_uid(statement)];
        if (!is_brief(found.subject)) {
            offset = each.entries == 1 ? each.offset + offsetof(selprof_node, calls) : 0;
            continue;
        }
        /* A site's entries fall back on one counter, before a nest outgrows its limits. */
        bool has_room = brief_counters.length() < MAX_BRIEF_COUNTS;
        const gimple *before = has_room ? inseparable_from(statement) : nullptr;
        if (before && sites[read_placeholder(before).subject].root == each.root)
            offset = sole_counter[gimple_uid(before)];
        int &counter = counters[gimple_uid(statement)];
        if (offset) {
            counter = -1;
        } else if (has_room || !each.offset) {
            counter = add_counter(each.root);
            (has_room ? offset : each.offset) = counter;
        } else {
            counter = each.offset;
            continue;
        }
        brief_counters.safe_push(
            {static_cast<int>(found.subject), offset ? offset : each.offset, counter < 0});
    }
    brief_counters.qsort([](const void *one, const void *other) {
        const brief_counter &first = *static_cast<const brief_counter *>(one);
        const brief_counter &second = *static_cast<const brief_counter *>(other);
        return first.site != second.site ? first.site - second.site
                                         : int(first.offset) - int(second.offset);
    });
}

void layout::describe_nests(uint64_t physical_function)
{
    auto_vec<vec<selprof_site>> by_root;
    auto_vec<uint16_t> position; /* by site: one entry of its nest that describes it */
    by_root.safe_grow_cleared(sites.length());
    position.safe_grow_cleared(sites.length());
    auto describe = [&](int index, unsigned offset, unsigned flags) {
        const site &each = sites[index];
        vec<selprof_site> &described = by_root[each.root];
        uint16_t parent = !is_root(index)        ? position[each.parent]
                          : described.is_empty() ? 0
                                                 : SELPROF_PARENT_IS_CALLER;
        position[index] = described.length();
        described.safe_push({each.function, offset, parent, static_cast<uint16_t>(flags)});
    };
    for (unsigned index = 0; index < sites.length(); index++) {
        if (has_node(index))
            describe(index, sites[index].offset, sites[index].flags);
    }
    for (const brief_counter &each : brief_counters)
        describe(each.site, each.offset,
                 SELPROF_SITE_BRIEF | (each.is_free ? SELPROF_SITE_FREE : 0));

    for (unsigned root = 0; root < sites.length(); root++) {
        vec<selprof_site> &described = by_root[root];
        if (described.is_empty())
            continue;
        hasher key;
        for (const selprof_site &each : described)
            key.add(each.function).add(each.offset).add(each.parent).add(each.flags);
        selprof_nest header = {key.add(physical_function).add(frame_kib).result(),
                               block_sizes[root], static_cast<uint16_t>(described.length()),
                               frame_kib, physical_function};
        nests[root] = {header.key, write_nest(header, described.address())};
        described.release();
    }
}
