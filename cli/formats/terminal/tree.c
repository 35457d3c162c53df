/* The call paths, indented under their callers. */
#include "cli/formats/common/format.h"
#include "cli/formats/terminal/outline.h"

#define INDENT 2
#define DEEPEST_INDENT 40 /* levels; without a limit, the size would be quadratic in the depth */

/* Parallel to the aggregate's paths, with one more for the root. The links are indices. */
struct branch {
    unsigned first_child, next_sibling;
    bool shown;
};

#define NO_BRANCH G_MAXUINT

static unsigned parent_of(const struct aggregate *aggregate, const struct call_path *path)
{
    return path->parent ? path->parent->index : aggregate->paths->len;
}

/* Links the paths that --only and --top leave, and those that lead to them. */
static struct branch *grow_branches(const struct page *page)
{
    const struct aggregate *aggregate = page->aggregate;
    struct branch *branches = g_new(struct branch, aggregate->paths->len + 1);
    for (guint index = 0; index <= aggregate->paths->len; index++)
        branches[index] = (struct branch){NO_BRANCH, NO_BRANCH, false};
    g_autoptr(GPtrArray) chosen = view_paths(page->view, aggregate);
    for (guint index = 0; index < chosen->len; index++) {
        const struct call_path *path = chosen->pdata[index];
        for (; path && !branches[path->index].shown; path = path->parent) {
            struct branch *parent = &branches[parent_of(aggregate, path)];
            branches[path->index].shown = true;
            branches[path->index].next_sibling = parent->first_child;
            parent->first_child = path->index;
        }
    }
    return branches;
}

/* Sorts the children, and returns the first. */
static unsigned sort_children(const struct page *page, struct branch *branches, unsigned parent,
                              GPtrArray *scratch)
{
    g_ptr_array_set_size(scratch, 0);
    for (unsigned child = branches[parent].first_child; child != NO_BRANCH;
         child = branches[child].next_sibling)
        g_ptr_array_add(scratch, page->aggregate->paths->pdata[child]);
    view_sort_paths(page->view, scratch);
    unsigned first = NO_BRANCH;
    for (guint index = scratch->len; index--;) {
        unsigned child = ((struct call_path *)scratch->pdata[index])->index;
        branches[child].next_sibling = first;
        first = child;
    }
    return first;
}

static void write_branch(struct outline *outline, const struct call_path *path, unsigned depth)
{
    unsigned available = outline_label_width(outline);
    unsigned deepest = available ? MIN(available / 3 / INDENT, DEEPEST_INDENT) : DEEPEST_INDENT;
    char lead[DEEPEST_INDENT * INDENT + sizeof "4294967295> "] = "";
    unsigned length = MIN(depth, deepest) * INDENT;
    memset(lead, ' ', length);
    if (depth > deepest)
        snprintf(lead + length, sizeof lead - length, "%u> ", depth);
    outline_line(outline, &path->sums, lead, STYLE_PLAIN, path->row->function);
}

static void write_aggregate(struct page *page)
{
    unsigned count = page->aggregate->paths->len;
    g_autofree struct branch *branches = grow_branches(page);
    if (branches[count].first_child == NO_BRANCH) {
        if (!count && page->aggregate->rows->len)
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
    for (unsigned index = sort_children(page, branches, count, scratch); index != NO_BRANCH;) {
        const struct call_path *path = page->aggregate->paths->pdata[index];
        write_branch(&outline, path, depth);
        if (branches[index].first_child != NO_BRANCH) {
            index = sort_children(page, branches, index, scratch);
            depth++;
            continue;
        }
        for (; branches[path->index].next_sibling == NO_BRANCH && path->parent; depth--)
            path = path->parent;
        index = branches[path->index].next_sibling;
    }
    outline_end(&outline);
}

static bool tree_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    page_write(out, view, NULL, write_aggregate);
    return true;
}

const struct format tree_format = {
    .name = "tree",
    .write = tree_write,
    .detail = DETAIL_PATHS,
    .holds_notes = true,
};
