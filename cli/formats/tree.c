/* The call paths, indented under their callers. */
#include "cli/formats/format.h"
#include "cli/formats/outline.h"

#define INDENT 2
#define DEEPEST_INDENT 40 /* levels; without a limit, the size would be quadratic in the depth */

/* Parallel to the scope's paths. */
struct branch {
    const struct call_path *path;
    struct branch *first_child, *next_sibling;
    bool wanted; /* it matches --only, or lies beneath one that does */
    bool shown;
};

static int compare_branches(const void *left_pointer, const void *right_pointer, void *pointer)
{
    const struct view *view = pointer;
    const struct call_path *left = (*(struct branch *const *)left_pointer)->path;
    const struct call_path *right = (*(struct branch *const *)right_pointer)->path;
    int order = 0;
    if (view->sort == SORT_TOTAL)
        order = view_compare_figures(left->extent_ns, right->extent_ns);
    else if (view->sort == SORT_SELF)
        order = view_compare_figures(left->sums.self_ns, right->sums.self_ns);
    else if (view->sort == SORT_CALLS)
        order = view_compare_figures(left->sums.calls, right->sums.calls);
    return order ? order : view_compare_rows(view, left->row, right->row);
}

static struct branch *parent_of(struct branch *branches, const struct branch *branch)
{
    return branch->path->parent ? &branches[branch->path->parent->index] : NULL;
}

/* Shows the paths that --only and --top leave, and those that lead to them. */
static void choose_branches(const struct page *page, struct branch *branches)
{
    struct view unlimited = *page->view;
    unlimited.top = 0;
    g_autoptr(GPtrArray) rows = view_rows(&unlimited, page->scope);
    g_autoptr(GHashTable) included = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < rows->len; index++)
        g_hash_table_add(included, rows->pdata[index]);

    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint index = 0; index < page->scope->paths->len; index++) {
        struct branch *branch = &branches[index];
        branch->path = page->scope->paths->pdata[index];
        struct branch *parent = parent_of(branches, branch);
        branch->wanted =
            (parent && parent->wanted) || g_hash_table_contains(included, branch->path->row);
        if (branch->wanted)
            g_ptr_array_add(chosen, branch);
    }
    if (page->view->top && chosen->len > page->view->top) {
        g_ptr_array_sort_with_data(chosen, compare_branches, (void *)page->view);
        g_ptr_array_set_size(chosen, page->view->top);
    }
    for (guint index = 0; index < chosen->len; index++)
        for (struct branch *branch = chosen->pdata[index]; branch && !branch->shown;
             branch = parent_of(branches, branch))
            branch->shown = true;
}

static void link_branches(struct branch *branches, unsigned count, struct branch *root)
{
    for (struct branch *branch = branches; branch < branches + count; branch++) {
        if (!branch->shown)
            continue;
        struct branch *parent = branch->path->parent ? parent_of(branches, branch) : root;
        branch->next_sibling = parent->first_child;
        parent->first_child = branch;
    }
}

/* Sorts the children, and returns the first. */
static struct branch *sort_children(const struct view *view, struct branch *parent,
                                    GPtrArray *scratch)
{
    g_ptr_array_set_size(scratch, 0);
    for (struct branch *child = parent->first_child; child; child = child->next_sibling)
        g_ptr_array_add(scratch, child);
    g_ptr_array_sort_with_data(scratch, compare_branches, (void *)view);
    struct branch *first = NULL;
    for (guint index = scratch->len; index--; first = scratch->pdata[index])
        ((struct branch *)scratch->pdata[index])->next_sibling = first;
    return first;
}

static void write_branch(struct outline *outline, const struct call_path *path, unsigned depth)
{
    unsigned room = outline_room(outline);
    unsigned deepest = room ? MIN(room / 3 / INDENT, DEEPEST_INDENT) : DEEPEST_INDENT;
    char lead[DEEPEST_INDENT * INDENT + sizeof "4294967295> "] = "";
    unsigned length = MIN(depth, deepest) * INDENT;
    memset(lead, ' ', length);
    if (depth > deepest)
        snprintf(lead + length, sizeof lead - length, "%u> ", depth);
    outline_line(outline, &path->sums, lead, STYLE_PLAIN, path->row->function);
}

static void write_scope(struct page *page)
{
    unsigned count = page->scope->paths->len;
    g_autofree struct branch *branches = g_new0(struct branch, count);
    struct branch root = {0};
    choose_branches(page, branches);
    link_branches(branches, count, &root);
    if (!root.first_child) {
        if (!count && page->scope->rows->len)
            page_paragraph(page, STYLE_WARM,
                           "No call paths: only `auto` and `time` functions have them, and none "
                           "was called here.");
        else
            page_explain_nothing(page);
        return;
    }

    struct outline outline = outline_begin(page);
    g_autoptr(GPtrArray) scratch = g_ptr_array_new();
    unsigned depth = 0;
    for (struct branch *branch = sort_children(page->view, &root, scratch); branch;) {
        write_branch(&outline, branch->path, depth);
        if (branch->first_child) {
            branch = sort_children(page->view, branch, scratch);
            depth++;
            continue;
        }
        for (; !branch->next_sibling && depth; depth--)
            branch = parent_of(branches, branch);
        branch = branch->next_sibling;
    }
    outline_end(&outline);
}

bool tree_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    page_write(out, view, write_scope);
    return true;
}
