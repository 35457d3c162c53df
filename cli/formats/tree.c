/* The call paths, indented under their callers. */
#include "cli/formats/format.h"
#include "cli/formats/outline.h"

#define INDENT 2
#define DEEPEST_INDENT 40 /* levels; without a limit, the size would be quadratic in the depth */

/* Parallel to the scope's paths. */
struct branch {
    const struct call_path *path;
    struct branch *first_child, *next_sibling;
    bool shown;
};

static int compare_branches(const void *left, const void *right, void *view)
{
    return view_compare_paths(view, (*(struct branch *const *)left)->path,
                              (*(struct branch *const *)right)->path);
}

static struct branch *parent_of(struct branch *branches, const struct branch *branch)
{
    return branch->path->parent ? &branches[branch->path->parent->index] : NULL;
}

/* Shows the paths that --only and --top leave, and those that lead to them. */
static void choose_branches(const struct page *page, struct branch *branches)
{
    for (guint index = 0; index < page->scope->paths->len; index++)
        branches[index].path = page->scope->paths->pdata[index];
    g_autoptr(GPtrArray) chosen = view_paths(page->view, page->scope);
    for (guint index = 0; index < chosen->len; index++) {
        struct branch *branch = &branches[((struct call_path *)chosen->pdata[index])->index];
        for (; branch && !branch->shown; branch = parent_of(branches, branch))
            branch->shown = true;
    }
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
