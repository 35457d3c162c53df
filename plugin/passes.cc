#include "plugin/passes.h"

#include "plugin/emit/expand.h"
#include "plugin/lower/dead_loops.h"
#include "plugin/lower/loops.h"
#include "plugin/lower/nest.h"
#include "plugin/lower/pin.h"
#include "plugin/lower/pure_calls.h"
#include "plugin/lower/tail_calls.h"
#include "plugin/mark/bodies.h"
#include "plugin/mark/partial_inlining.h"
#include "plugin/mark/purity.h"
#include "plugin/mark/regions.h"
#include "plugin/select/catalog.h"

namespace
{

class function_pass : public gimple_opt_pass
{
  public:
    function_pass(const char *name, unsigned (*run)(function *))
        : gimple_opt_pass({GIMPLE_PASS, name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g),
          run(run)
    {
    }

    opt_pass *clone() override
    {
        return new function_pass(name, run);
    }

    unsigned execute(function *body) override
    {
        return run(body);
    }

  private:
    unsigned (*run)(function *);
};

/* A step of the analysis across functions. Under LTO, `summarise` runs where the file is compiled
 * and `propagate` at link time; `write` runs before each stream is written. */
class program_pass : public ipa_opt_pass_d
{
  public:
    program_pass(const char *name, void (*summarise)(), void (*propagate)(),
                 void (*write)() = nullptr)
        : ipa_opt_pass_d({IPA_PASS, name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g,
                         summarise, write, nullptr, nullptr, nullptr, nullptr, 0, nullptr, nullptr),
          propagate(propagate)
    {
    }

    unsigned execute(function *) override
    {
        propagate();
        return 0;
    }

  private:
    void (*propagate)();
};

constexpr int EVERY_INSTANCE = 0;
constexpr pass_positioning_ops BEFORE = PASS_POS_INSERT_BEFORE, AFTER = PASS_POS_INSERT_AFTER;

/* In the order in which a function meets them. */
const struct {
    const char *name;
    unsigned (*run)(function *);
    pass_positioning_ops position;
    const char *neighbour;
    int instance = 1;
    bool exists = true;
} function_passes[] = {
    /* Clauses can still be added. */
    {"selprof_regions", prepare_regions, BEFORE, "omplower"},
    /* All returns have been gathered, and exception regions can still be added. */
    {"selprof_mark", mark_function, AFTER, "lower"},
    /* There is a graph of blocks, and each region's body is a function. */
    {"selprof_parts", mark_regions_and_loops, AFTER, "ompexp"},
    /* Callees are known to be const by now, and the function is not yet inlined anywhere. */
    {"selprof_pin", pin_work_between_hooks, BEFORE, "fnsplit"},
    {"selprof_lift", lift_exit_markers, BEFORE, "fnsplit"},
    {"selprof_restore", restore_exit_markers, AFTER, "fnsplit"},
    /* Inlining is over, and nothing has yet merged blocks that lie in different calls. */
    {"selprof_purity", restore_purity, AFTER, "ehdisp"},
    {"selprof_nest", find_nests, AFTER, "selprof_purity"},
    /* Placeholders would make a small loop look too large to unroll. */
    {"selprof_defer_early", defer_counts_early, BEFORE, "cunrolli"},
    /* Equal arguments have just become the same value. */
    {"selprof_merge", merge_throwing_calls, AFTER, "fre", EVERY_INSTANCE},
    /* Only the second `tailr` meets placeholders, but GCC has no way to name it. */
    {"selprof_tail_recursion", split_tail_recursion, BEFORE, "tailr", EVERY_INSTANCE},
    {"selprof_judge_recursion", judge_tail_calls, AFTER, "tailr", EVERY_INSTANCE},
    /* Unswitching is done, and `sccp` works out the deferred counts in closed form. */
    {"selprof_defer", defer_counts, BEFORE, "sccp"},
    {"selprof_judge_loops", judge_loop_trials, AFTER, "loopdone"},
    {"selprof_dead_loops", cut_dead_loops, AFTER, "selprof_judge_loops"},
    {"selprof_tail_calls", split_tail_calls, BEFORE, "tailc"},
    {"selprof_judge_calls", judge_tail_calls, AFTER, "tailc"},
    {"selprof_musttail", split_musttail_calls, BEFORE, "musttail", 1, HAS_MUSTTAIL_PASS},
    /* The last place that every -O level shares, so the optimisers never see a probe's branches. */
    {"selprof_expand", expand_probes, BEFORE, "optimized"},
};

void add(const char *plugin_name, register_pass_info place)
{
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
}

} // namespace

void register_passes(const char *plugin_name)
{
    for (const auto &pass : function_passes) {
        if (pass.exists)
            add(plugin_name, {new function_pass(pass.name, pass.run), pass.neighbour, pass.instance,
                              pass.position});
    }
    /* What is to be inlined has been settled by then, so only real calls can be saved. */
    add(plugin_name,
        {new program_pass("selprof_begin_purity", begin_purity_summary, begin_purity_propagation),
         "pure-const", 1, BEFORE});
    add(plugin_name, {new program_pass("selprof_end_purity", end_purity_summary,
                                       end_purity_propagation, keep_catalog_on_host),
                      "pure-const", 1, AFTER});
}
