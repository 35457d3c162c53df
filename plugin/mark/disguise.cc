#include "plugin/mark/disguise.h"

#include "plugin/mark/marker.h"

namespace
{

bool is_named(const opt_pass *pass, const char *name)
{
    return pass && pass->type == SIMPLE_IPA_PASS && strcmp(pass->name, name) == 0;
}

/* A marker that was updated in disguise has lost its virtual operands. Gives whether there is any.
 */
bool update_markers(function *body)
{
    bool has_markers = false;
    push_cfun(body);
    for_each_statement(body, [&](gimple *statement) {
        if (read_marker(statement).kind == marker_kind::none)
            return;
        has_markers = true;
        update_stmt(statement);
    });
    mark_virtual_operands_for_renaming(body);
    update_ssa(TODO_update_ssa_only_virtuals);
    free_dominance_info(CDI_DOMINATORS);
    pop_cfun();
    return has_markers;
}

void end_disguise(bool has_read_training_data)
{
    disguise_markers(false);
    unsigned untrained = 0;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    {
        function *body = node->get_fun();
        if (gimple_in_ssa_p(body) && update_markers(body) && !DECL_EXTERNAL(node->decl))
            untrained += profile_status_for_fn(body) != PROFILE_READ;
    }
    /* The note is about no one function. */
    tree running = current_function_decl;
    current_function_decl = NULL_TREE;
    if (has_read_training_data && untrained)
        inform(UNKNOWN_LOCATION,
               "selprof: %s: no training data fits %u of the functions with probes, so GCC guesses "
               "there; train with a probed build to avoid that",
               main_input_filename, untrained);
    current_function_decl = running;
}

} // namespace

void disguise_markers_for(const opt_pass *pass)
{
    static const opt_pass *previous;
    if (is_named(previous, "profile") || is_named(previous, "tmipa"))
        end_disguise(is_named(previous, "profile") && flag_branch_probabilities);
    previous = pass;
    if (is_named(pass, "profile") || is_named(pass, "tmipa"))
        disguise_markers(true);
    /* Markers can still change the order of a function's blocks, which must not stop the build. */
    if (is_named(pass, "profile")) {
        warn_coverage_mismatch = warn_missing_profile = false;
        flag_profile_correction = true;
    }
}
