#include "plugin/mark/disguise.h"

#include "plugin/mark/marker.h"

namespace
{

/* A marker that was updated in disguise has lost its virtual operands. */
void update_markers(function *body)
{
    push_cfun(body);
    for_each_statement(body, [](gimple *statement) {
        if (read_marker(statement).kind != marker_kind::none)
            update_stmt(statement);
    });
    mark_virtual_operands_for_renaming(body);
    update_ssa(TODO_update_ssa_only_virtuals);
    free_dominance_info(CDI_DOMINATORS);
    pop_cfun();
}

} // namespace

void disguise_markers_for(const opt_pass *pass)
{
    static bool is_disguised;
    bool is_profile_pass = pass->type == SIMPLE_IPA_PASS && strcmp(pass->name, "profile") == 0;
    bool needs_disguise = is_profile_pass || (pass->type == SIMPLE_IPA_PASS && strcmp(pass->name, "tmipa") == 0);
    if (needs_disguise == is_disguised)
        return;
    disguise_markers(is_disguised = needs_disguise);
    /* Markers can still change what early optimisation makes of a function. GCC then guesses its
     * profile, which must not stop the build. */
    if (is_profile_pass) {
        warn_coverage_mismatch = warn_missing_profile = false;
        flag_profile_correction = true;
    }
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
        if (!is_disguised && gimple_in_ssa_p(node->get_fun()))
            update_markers(node->get_fun());
    }
}
