#include "plugin/support/roots.h"

namespace
{
vec<tree> kept_trees;

void mark_kept_trees(void *, void *)
{
    for (tree kept : kept_trees)
        gt_ggc_m_9tree_node(kept);
}
} // namespace

void register_roots(const char *plugin_name)
{
    register_callback(plugin_name, PLUGIN_GGC_MARKING, mark_kept_trees, nullptr);
}

tree keep_alive(tree kept)
{
    kept_trees.safe_push(kept);
    return kept;
}
