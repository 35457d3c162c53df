/* A line for each call path with its self time in nanoseconds, for flamegraph.pl and its kin. */
#include "cli/base/text.h"
#include "cli/formats/common/flame.h"
#include "cli/formats/common/format.h"
#include "cli/formats/common/labels.h"

/* The format has no quoting, so its separator is spelt out as control characters are. */
static GString *frame_of(const char *name)
{
    g_autofree char *escaped = text_replaced(name, ";", "\\x3b");
    GString *frame = g_string_new(escaped);
    return g_string_append_c(frame, ';');
}

static void frame_free(void *frame)
{
    g_string_free(frame, true);
}

/* Leaves the last frame's separator in place. */
static void append_frames(GString *line, const GPtrArray *frames, const struct call_path *path)
{
    size_t end = line->len;
    for (const struct call_path *each = path; each; each = each->parent)
        end += ((GString *)frames->pdata[each->row->index])->len;
    g_string_set_size(line, end);
    for (; path; path = path->parent) {
        const GString *frame = frames->pdata[path->row->index];
        end -= frame->len;
        memcpy(line->str + end, frame->str, frame->len);
    }
}

static void write_aggregate(FILE *out, const struct view *view, const struct aggregate *aggregate)
{
    g_autoptr(GPtrArray) names = labels_of_rows(view->model, aggregate);
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(frame_free);
    for (guint index = 0; index < names->len; index++)
        g_ptr_array_add(frames, frame_of(names->pdata[index]));

    g_autofree char *group = aggregate->name ? label_of_group(view->model, aggregate) : NULL;
    g_autoptr(GString) line = group ? frame_of(group) : g_string_new(NULL);
    size_t start = line->len;
    g_autofree struct flame *flames = flame_derive(view, aggregate);
    for (guint index = 0; index < aggregate->paths->len; index++) {
        if (!flames[index].self_ns)
            continue;
        append_frames(g_string_truncate(line, start), frames, aggregate->paths->pdata[index]);
        fwrite_unlocked(line->str, 1, line->len - 1, out);
        text_put_number(out, ' ', flames[index].self_ns);
        putc_unlocked('\n', out);
    }
}

static bool folded_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    for (unsigned index = 0; index < view_aggregate_count(view); index++)
        write_aggregate(out, view, view_aggregate(view, index));
    return true;
}

const struct format folded_format = {
    .name = "folded",
    .extension = ".folded",
    .write = folded_write,
    .detail = DETAIL_PATHS,
};
