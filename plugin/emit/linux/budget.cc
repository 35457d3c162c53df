#include "plugin/emit/linux/budget.h"

#include "plugin/lower/placeholders.h"

namespace
{

constexpr unsigned LEAST_BUDGET = 128, STATEMENTS_PER_PROBE = 8;

unsigned budget_of(function *body)
{
    unsigned statements = 0;
    for_each_statement(body, [&](gimple *statement) {
        statements +=
            !is_annotation(statement) && !read_placeholder(statement) && !is_real_call(statement);
    });
    return MAX(LEAST_BUDGET, statements / STATEMENTS_PER_PROBE);
}

/* Without optimisation, blocks have no counts. */
int colder_first(const void *one, const void *other)
{
    const gimple *first = *static_cast<gimple *const *>(one);
    const gimple *second = *static_cast<gimple *const *>(other);
    auto heat = [](const gimple *statement) -> gcov_type {
        basic_block block = gimple_bb(statement);
        return optimize ? block->count.initialized_p() ? block->count.to_gcov_type() : 0
                        : bb_loop_depth(block);
    };
    if (heat(first) != heat(second))
        return heat(first) < heat(second) ? -1 : 1;
    return static_cast<int>(gimple_uid(second)) - static_cast<int>(gimple_uid(first));
}

} // namespace

void keep_those_over_budget(function *body, vec<gimple *> &branching)
{
    unsigned within = branching.length();
    if (within > LEAST_BUDGET) {
        unsigned budget = budget_of(body);
        within = MIN(within, budget);
        branching.qsort(colder_first);
    }
    branching.truncate(branching.length() - within);
}
