#include "cli/formats/terminal/cells.h"

#include <math.h>

/* Such calls add no time, and 0 would read as a measurement. */
static bool are_all_brief(const struct sums *sums)
{
    return sums->flags & FLAG_BRIEF && !(sums->flags & FLAG_TIMED);
}

struct figure cell_of_sums(struct page *page, const struct sums *sums, enum cell cell)
{
    enum time_kind time = page->view->query.time;
    if (are_all_brief(sums) && cell != CELL_CALLS && cell != CELL_SIGNS)
        return text_duration("", NAN);
    switch (cell) {
    case CELL_TOTAL:
        return page_time(page, sums->flags, sums_total(sums, time));
    case CELL_TOTAL_SHARE:
        return page_share(page, sums_total(sums, time));
    case CELL_SELF:
        return page_time(page, flags_of_self(sums->flags), sums_self(sums, time));
    case CELL_SELF_SHARE:
        return page_share(page, sums_self(sums, time));
    case CELL_CALLS:
        return page_calls(sums);
    case CELL_SIGNS:
        return page_signs(page, sums->flags);
    default:
        return (struct figure){""};
    }
}

static struct figure count_if_any(uint64_t count)
{
    return count ? text_count(count) : (struct figure){""};
}

struct figure cell_of_row(struct page *page, const struct row *row, enum cell cell)
{
    unsigned flags = row->sums.flags;
    switch (cell) {
    case CELL_TOTAL_ERROR:
    case CELL_SELF_ERROR:
        if (are_all_brief(&row->sums))
            return text_duration("", NAN);
        return text_duration("",
                             row_error_ns(row, cell == CELL_SELF_ERROR, page->view->query.time));
    case CELL_UNWOUND:
        return count_if_any(row->unwound);
    case CELL_OPEN:
        return count_if_any(row->open);
    case CELL_MEAN:
        return page_time(page, flags, row->mean_ns);
    case CELL_STDDEV:
        return page_time(page, flags, row->stddev_ns);
    case CELL_P50:
        return page_length(page, flags, row->p50_ns);
    case CELL_P90:
        return page_length(page, flags, row->p90_ns);
    case CELL_P99:
        return page_length(page, flags, row->p99_ns);
    case CELL_MAX:
        return page_length(page, flags, row->max_ns);
    case CELL_MAX_RUNNING:
        return page_length(page, flags, row->max_running_ns);
    default:
        return cell_of_sums(page, &row->sums, cell);
    }
}
