#include "runtime/archive/durations.h"

#include "runtime/archive/calls.h"
#include "runtime/hosted/histograms.h"
#include "runtime/hosted/slowest.h"

#define ROWS_SIZE (SELPROF_ROWS * sizeof(selprof_offset))
#define ROW_SIZE (SELPROF_ROW_BUCKETS * sizeof(uint64_t))

/* One function's records on one context. The tables of values are NULL if it has none. */
struct function {
    const struct selprof_context *context;
    struct selprof_histogram *histogram;
    selprof_offset *values;
    const selprof_offset *from_values;
};

/* `is_first`: no call has been added to the table's record yet. Without the rows of some calls, the
 * percentiles of all would be wrong. */
static void add_rows(struct archive *archive, selprof_offset *table, bool is_first,
                     selprof_offset from_table, selprof_offset pending_bucket)
{
    if (!from_table)
        *table = 0;
    else if (is_first)
        *table = offset_in(archive, selprof_new_record(archive, ROWS_SIZE, NULL, 0));
    if (!*table)
        return;
    selprof_offset *rows = in_archive(archive, *table);
    const selprof_offset *from = selprof_from_source(archive, from_table, ROWS_SIZE);
    for (unsigned row = 0; row < SELPROF_ROWS; row++) {
        if (!from[row])
            continue;
        if (!rows[row])
            rows[row] = offset_in(archive, selprof_new_record(archive, ROW_SIZE, NULL, 0));
        uint64_t *weights = in_archive(archive, rows[row]);
        add_words(weights, selprof_from_source(archive, from[row], ROW_SIZE), ROW_SIZE);
        if (pending_bucket - from[row] < ROW_SIZE)
            weights[(pending_bucket - from[row]) / sizeof *weights]++;
    }
}

/* NULL for a number. */
static const char *text_of(struct archive *archive, const struct selprof_value *value)
{
    require(archive, !value->text || value->number <= SELPROF_MAX_TEXT + 1);
    return value->text ? selprof_from_source(archive, value->text, value->number) : NULL;
}

/* The archive's label for one of the source's: the value's own, a free one, or else the last. */
static unsigned find_label(struct archive *archive, const struct function *function, unsigned label)
{
    if (label < SELPROF_LABEL_FIRST_VALUE)
        return label;
    const struct selprof_value *from =
        selprof_from_source(archive, function->from_values[label], sizeof *from);
    const char *text = text_of(archive, from);
    for (label = SELPROF_LABEL_FIRST_VALUE; label < SELPROF_LABELS; label++) {
        const struct selprof_value *value = in_archive(archive, function->values[label]);
        if (!function->values[label] ||
            (value->number == from->number && !value->text == !text &&
             (!text || selprof_same(in_archive(archive, value->text), text, from->number))))
            return label;
    }
    return SELPROF_LABEL_OTHER;
}

static struct selprof_value *new_value(struct archive *archive, const struct selprof_value *from,
                                       unsigned label)
{
    struct selprof_value *value = selprof_new_record(archive, sizeof *value, NULL, 0);
    value->shortest = UINT64_MAX;
    if (label < SELPROF_LABEL_FIRST_VALUE)
        return value;
    value->number = from->number;
    const char *text = text_of(archive, from);
    if (text)
        value->text =
            offset_in(archive, selprof_new_record(archive, from->number + 1, text, from->number));
    return value;
}

static void add_value(struct archive *archive, const struct function *function, unsigned label)
{
    const struct selprof_value *from =
        selprof_from_source(archive, function->from_values[label], sizeof *from);
    label = find_label(archive, function, label);
    if (!function->values[label])
        function->values[label] = offset_in(archive, new_value(archive, from, label));
    struct selprof_value *value = in_archive(archive, function->values[label]);
    value->calls += from->calls;
    value->ended += from->ended;
    value->total += from->total;
    value->self += from->self;
    if (from->shortest <= from->longest)
        add_rows(archive, &value->rows, value->shortest > value->longest, from->rows,
                 from->pending_bucket);
    value->shortest = smaller(value->shortest, from->shortest);
    value->longest = larger(value->longest, from->longest);
    value->incomplete += from->incomplete;
    add_words(&value->excess, &from->excess, sizeof value->excess);
    add_words(value->sums, from->sums, sizeof value->sums);
}

static void copy_event(struct archive *archive, const struct selprof_context *context,
                       struct selprof_event *to, const struct selprof_event *from)
{
    *to = *from;
    to->node = selprof_archived_node(archive, context, from->node);
}

/* A call whose value has no label carries the value itself. */
static void copy_value(struct archive *archive, const struct function *function,
                       struct selprof_slow_call *slow, const struct selprof_slow_call *from)
{
    slow->label = slow->text = slow->has_value = 0;
    if (!function->from_values || from->label >= SELPROF_LABELS ||
        !function->from_values[from->label])
        return;
    slow->label = find_label(archive, function, from->label);
    bool had_label = from->label != SELPROF_LABEL_OTHER;
    if (slow->label != SELPROF_LABEL_OTHER || (!had_label && !from->has_value))
        return;
    struct selprof_value own = {.number = from->number, .text = from->text};
    const struct selprof_value *value =
        had_label ? selprof_from_source(archive, function->from_values[from->label], sizeof own)
                  : &own;
    slow->has_value = true;
    slow->number = value->number;
    size_t length = smaller(value->number, SELPROF_MAX_TEXT);
    if (value->text)
        slow->text = offset_in(
            archive, selprof_new_record(archive, SELPROF_MAX_TEXT + 1,
                                        selprof_from_source(archive, value->text, length), length));
}

static void add_slow_call(struct archive *archive, const struct function *function,
                          const struct selprof_slow_call *from)
{
    struct selprof_slow_call *slow = shortest_call(
        selprof_archived_attachment(archive, &function->histogram->attachments,
                                    SELPROF_ATTACHED_SLOWEST, SELPROF_SLOWEST * sizeof *slow));
    selprof_offset node = from->ticks > slow->ticks
                              ? selprof_archived_node(archive, function->context, from->node)
                              : 0;
    if (!node)
        return;
    selprof_offset callees = slow->callees;
    *slow = *from;
    slow->node = node;
    slow->callees = callees;
    copy_value(archive, function, slow, from);
    if (!from->callees)
        slow->callee_count = 0;
    if (!slow->callee_count)
        return;
    size_t size = SELPROF_KEPT_CALLEES * sizeof(struct selprof_event);
    if (!slow->callees)
        slow->callees = offset_in(archive, selprof_new_record(archive, size, NULL, 0));
    struct selprof_event *events = in_archive(archive, slow->callees);
    const struct selprof_event *from_events = selprof_from_source(archive, from->callees, size);
    for (unsigned index = 0; index < smaller(slow->callee_count, SELPROF_KEPT_CALLEES); index++)
        copy_event(archive, function->context, &events[index], &from_events[index]);
}

/* The values come first, as the slowest calls refer to them. */
static void add_attachments(struct archive *archive, struct function *function, selprof_offset next)
{
    const struct selprof_slow_call *slowest = NULL;
    for (const struct selprof_attachment *each; next; next = each->older) {
        each = selprof_from_source(archive, next, sizeof *each);
        uint64_t offset = (uint64_t)next + sizeof *each;
        if (each->kind == SELPROF_ATTACHED_SLOWEST) {
            slowest = selprof_from_source(archive, offset, SELPROF_SLOWEST * sizeof *slowest);
            continue;
        }
        require(archive, each->kind == SELPROF_ATTACHED_VALUES);
        size_t size = SELPROF_LABELS * sizeof(selprof_offset);
        function->from_values = selprof_from_source(archive, offset, size);
        function->values = selprof_archived_attachment(archive, &function->histogram->attachments,
                                                       SELPROF_ATTACHED_VALUES, size);
        for (unsigned label = SELPROF_LABEL_NULL; label < SELPROF_LABELS; label++) {
            if (function->from_values[label])
                add_value(archive, function, label);
        }
    }
    for (unsigned index = 0; slowest && index < SELPROF_SLOWEST; index++) {
        if (slowest[index].node)
            add_slow_call(archive, function, &slowest[index]);
    }
}

static void add_histogram(struct archive *archive, struct selprof_context *context,
                          const struct selprof_histogram *from)
{
    uint32_t *known = selprof_archived(archive, ARCHIVED_HISTOGRAM, context, from->function);
    if (!*known) {
        const struct selprof_histogram empty = {
            .function = from->function, .shortest = UINT64_MAX, .older = context->histograms};
        context->histograms = *known =
            offset_in(archive, selprof_new_record(archive, sizeof empty, &empty, sizeof empty));
    }
    struct selprof_histogram *histogram = in_archive(archive, *known);
    if (from->shortest <= from->longest)
        add_rows(archive, &histogram->rows, histogram->shortest > histogram->longest, from->rows,
                 from->pending_bucket);
    histogram->shortest = smaller(histogram->shortest, from->shortest);
    histogram->longest = larger(histogram->longest, from->longest);
    add_attachments(archive, &(struct function){.context = context, .histogram = histogram},
                    from->attachments);
}

static void add_ring(struct archive *archive, struct selprof_context *context,
                     selprof_offset offset)
{
    size_t size = sizeof(struct selprof_ring) + RING_EVENTS * sizeof(struct selprof_event);
    const struct selprof_ring *from = selprof_from_source(archive, offset, size);
    require(archive, from->capacity == RING_EVENTS);
    if (!context->ring)
        context->ring = offset_in(archive, selprof_new_record(archive, size, NULL, 0));
    struct selprof_ring *ring = in_archive(archive, context->ring);
    ring->capacity = RING_EVENTS;
    for (uint64_t number = excess_of(from->written, RING_EVENTS); number < from->written; number++)
        copy_event(archive, context,
                   (struct selprof_event *)(ring + 1) + (ring->written + number) % RING_EVENTS,
                   (const struct selprof_event *)(from + 1) + number % RING_EVENTS);
    ring->written += from->written;
}

void selprof_archive_durations(struct archive *archive, struct selprof_context *context,
                               const struct selprof_context *from)
{
    const struct selprof_histogram *histogram;
    for (selprof_offset next = from->histograms; next; next = histogram->older) {
        histogram = selprof_from_source(archive, next, sizeof *histogram);
        add_histogram(archive, context, histogram);
    }
    if (from->ring)
        add_ring(archive, context, from->ring);
}
