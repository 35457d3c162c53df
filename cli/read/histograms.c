#include "cli/read/histograms.h"

#include "cli/read/format_1.h"

struct histogram_reader {
    struct records *records;
    GHashTable *indices;
    struct profile_stack *stack;
};

static bool read_rows(struct records *records, uint64_t table, selprof_offset pending_bucket,
                      struct profile_durations *durations)
{
    durations->lacks_rows = !table;
    if (!table)
        return true;
    const selprof_offset *rows =
        records_find(records, "histogram", table, SELPROF_ROWS * sizeof *rows);
    for (unsigned row = 0; rows && row < SELPROF_ROWS; row++) {
        selprof_offset weights = rows[row];
        if (!weights)
            continue;
        durations->rows[row] = records_claim(records, "histogram row", weights,
                                             SELPROF_ROW_BUCKETS * sizeof(uint64_t));
        if (!durations->rows[row])
            return false;
        uint32_t lagging = (pending_bucket - weights) / sizeof(uint64_t);
        if (lagging < SELPROF_ROW_BUCKETS)
            durations->lagging = durations->rows[row] + lagging;
    }
    return rows;
}

static bool read_values(const struct histogram_reader *reader, uint64_t offset, uint64_t function)
{
    struct records *records = reader->records;
    const selprof_offset *links =
        records_claim(records, "values", offset, SELPROF_LABELS * sizeof *links);
    for (unsigned label = SELPROF_LABEL_NULL; links && label < SELPROF_LABELS; label++) {
        selprof_offset link = __atomic_load_n(&links[label], __ATOMIC_ACQUIRE);
        if (!link)
            continue;
        const struct selprof_value *found = records_claim(records, "value", link, sizeof *found);
        if (!found)
            return false;
        struct profile_value value = {.label = label, .record = *found};
        const struct selprof_value *record = &value.record;
        if (record->text && record->number > SELPROF_MAX_TEXT + 1)
            return records_reject(records, "value", link);
        if (record->text &&
            !(value.text = records_find(records, "value", record->text, record->number)))
            return false;
        value.durations = (struct profile_durations){
            .function = function, .shortest = record->shortest, .longest = record->longest};
        if (!read_rows(records, record->rows, record->pending_bucket, &value.durations))
            return false;
        g_array_append_val(reader->stack->values, value);
    }
    return links;
}

/* An unknown node is newer than the blocks that were read. */
static uint32_t node_index(const struct histogram_reader *reader, selprof_offset node)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(reader->indices, GUINT_TO_POINTER(node))) - 1;
}

static bool read_callees(const struct histogram_reader *reader, selprof_offset offset,
                         struct profile_slow_call *slow)
{
    if (!offset || !slow->callee_count)
        return true;
    const struct selprof_event *events =
        records_claim(reader->records, "callees", offset, SELPROF_KEPT_CALLEES * sizeof *events);
    for (unsigned index = 0; events && index < MIN(slow->callee_count, SELPROF_KEPT_CALLEES);
         index++) {
        struct selprof_event found = events[index];
        struct profile_event event = {found.start, found.end, node_index(reader, found.node),
                                      found.tid};
        if (event.node != PROFILE_NO_NODE && slow->call.start <= event.start &&
            event.start <= event.end && event.end <= slow->call.end) {
            g_array_append_val(reader->stack->slow_callees, event);
            slow->kept_callees++;
        }
    }
    return events;
}

static bool read_own_value(struct records *records, const struct selprof_slow_call *found,
                           struct profile_slow_call *slow)
{
    slow->has_value = found->label == SELPROF_LABEL_OTHER && found->has_value;
    slow->is_text = found->text;
    slow->number = found->number;
    if (!slow->has_value || !slow->is_text)
        return true;
    const char *text = records_find(records, "value", found->text, sizeof slow->text);
    if (text)
        memcpy(slow->text, text, sizeof slow->text);
    return text;
}

/* The function's values are the stack's last, from `first_value` on. */
static bool read_slowest(const struct histogram_reader *reader, uint64_t offset, guint first_value)
{
    struct profile_stack *stack = reader->stack;
    const struct selprof_slow_call *calls =
        records_claim(reader->records, "slowest calls", offset, SELPROF_SLOWEST * sizeof *calls);
    for (unsigned index = 0; calls && index < SELPROF_SLOWEST; index++) {
        /* A running process may be replacing it, and then changes `node` and `ticks` first. */
        uint64_t ticks = __atomic_load_n(&calls[index].ticks, __ATOMIC_ACQUIRE);
        uint32_t node = node_index(reader, __atomic_load_n(&calls[index].node, __ATOMIC_ACQUIRE));
        struct selprof_slow_call found = calls[index];
        if (node == PROFILE_NO_NODE || ticks > found.end)
            continue;
        struct profile_slow_call slow = {.call = {found.end - ticks, found.end, node, found.tid},
                                         .waiting = found.waiting,
                                         .value = PROFILE_NO_VALUE,
                                         .first_callee = stack->slow_callees->len,
                                         .callee_count = found.callee_count};
        if (!read_own_value(reader->records, &found, &slow))
            return false;
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        if (ticks != __atomic_load_n(&calls[index].ticks, __ATOMIC_RELAXED))
            continue;
        for (guint each = first_value; found.label && each < stack->values->len; each++)
            if (g_array_index(stack->values, struct profile_value, each).label == found.label)
                slow.value = each;
        if (!read_callees(reader, found.callees, &slow))
            return false;
        g_array_append_val(stack->slow_calls, slow);
    }
    return calls;
}

static bool read_attachments(const struct histogram_reader *reader,
                             const struct selprof_histogram *record)
{
    guint first_value = reader->stack->values->len;
    uint64_t slowest = 0;
    const struct selprof_attachment *each;
    unsigned count = 0;
    for (selprof_offset next = record->attachments; next; next = each->older) {
        if (++count > RECORDS_MOST_ATTACHMENTS)
            return records_reject(reader->records, "attachment", next);
        if (!(each = records_find(reader->records, "attachment", next, sizeof *each)))
            return false;
        if (each->kind == SELPROF_ATTACHED_SLOWEST)
            slowest = next + sizeof *each;
        else if (each->kind == SELPROF_ATTACHED_VALUES &&
                 !read_values(reader, next + sizeof *each, record->function))
            return false;
    }
    return !slowest || read_slowest(reader, slowest, first_value);
}

bool histograms_read(struct records *records, uint32_t format, GHashTable *indices,
                     selprof_offset offset, struct profile_stack *stack)
{
    const struct histogram_reader reader = {records, indices, stack};
    while (offset) {
        const struct selprof_histogram *record =
            records_claim(records, "histogram", offset, sizeof *record);
        if (!record)
            return false;
        struct profile_durations durations = {
            .function = record->function, .shortest = record->shortest, .longest = record->longest};
        uint64_t table = format == 1 ? (uint64_t)offset + FORMAT_1_ROWS : record->rows;
        if (!read_rows(records, table, record->pending_bucket, &durations) ||
            (format > 1 && !read_attachments(&reader, record)))
            return false;
        g_array_append_val(stack->durations, durations);
        offset = record->older;
    }
    return true;
}
