#include "cli/formats/common/flame.h"

#include "cli/base/text.h"

/* Divides a function's self time among its call paths. Their own self times may not add up to it,
 * since sampling can make one negative, and that is then clamped to zero. */
struct share {
    double all_ns, passed_ns; /* of its paths */
    uint64_t given_ns;
};

/* Rounding the running sum loses no nanosecond. */
static uint64_t take_share(struct share *share, const struct call_path *path, enum time_kind time)
{
    share->passed_ns += sums_self(&path->sums, time);
    double part = share->all_ns > 0 ? share->passed_ns / share->all_ns : 1;
    uint64_t before_ns = share->given_ns;
    share->given_ns = text_whole_ns(part * sums_self(&path->row->sums, time));
    return share->given_ns - before_ns;
}

struct flame *flame_derive(const struct view *view, const struct aggregate *aggregate)
{
    struct flame *flames = g_new0(struct flame, aggregate->paths->len);
    g_autoptr(GPtrArray) chosen = view_paths(view, aggregate);
    for (guint index = 0; index < chosen->len; index++)
        flames[((struct call_path *)chosen->pdata[index])->index].chosen = true;

    g_autofree struct share *shares = g_new0(struct share, aggregate->rows->len);
    for (guint index = aggregate->paths->len; index--;) {
        const struct call_path *path = aggregate->paths->pdata[index];
        shares[path->row->index].all_ns += sums_self(&path->sums, view->query.time);
    }
    for (guint index = aggregate->paths->len; index--;) {
        const struct call_path *path = aggregate->paths->pdata[index];
        struct flame *flame = &flames[index];
        uint64_t self_ns = take_share(&shares[path->row->index], path, view->query.time);
        flame->self_ns = flame->chosen ? self_ns : 0;
        flame->width_ns += flame->self_ns;
        if (path->parent)
            flames[path->parent->index].width_ns += flame->width_ns;
    }
    return flames;
}
