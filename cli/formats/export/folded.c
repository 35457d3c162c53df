/* A line for each call path with its self time in nanoseconds, for flamegraph.pl and its kin. */
#include "cli/base/text.h"
#include "cli/formats/common/flame.h"
#include "cli/formats/common/names.h"
#include "cli/formats/format.h"

/* The format has no quoting, so its separator is spelt out as control characters are. */
static GString *frame_of(const char *name)
{
    GString *frame = g_string_new(name);
    g_string_replace(frame, ";", "\\x3b", 0);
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

static void write_scope(FILE *out, const struct view *view, const struct scope *scope)
{
    g_autoptr(GPtrArray) names = names_of_rows(view->model, scope);
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(frame_free);
    for (guint index = 0; index < names->len; index++)
        g_ptr_array_add(frames, frame_of(names->pdata[index]));

    g_autofree char *group = scope->name ? names_of_group(view->model, scope) : NULL;
    g_autoptr(GString) line = group ? frame_of(group) : g_string_new(NULL);
    size_t start = line->len;
    g_autofree struct flame *flames = flame_derive(view, scope);
    for (guint index = 0; index < scope->paths->len; index++) {
        if (!flames[index].self_ns)
            continue;
        append_frames(g_string_truncate(line, start), frames, scope->paths->pdata[index]);
        fwrite_unlocked(line->str, 1, line->len - 1, out);
        text_put_number(out, ' ', flames[index].self_ns);
        putc_unlocked('\n', out);
    }
}

bool folded_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    for (unsigned index = 0; index < view_scope_count(view); index++)
        write_scope(out, view, view_scope(view, index));
    return true;
}
