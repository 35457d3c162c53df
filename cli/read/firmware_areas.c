#include "cli/read/firmware_areas.h"

#define EVENT_TIME_MASK ((UINT64_C(1) << SELPROF_EVENT_TIME_BITS) - 1)
#define KIND_BITS 2

/* What a link leads to. */
struct target {
    struct profile_thread *thread;
    uint32_t node;    /* PROFILE_NO_NODE for the context itself */
    GArray *open;     /* the thread's struct profile_event that have begun in the ring */
    guint open_count; /* of those, the node's */
};

struct targets {
    GHashTable *by_link;
    GPtrArray *open; /* one for each thread */
};

static struct profile_stack *stack_of(const struct profile_thread *thread)
{
    return thread->stacks->pdata[0];
}

static void add_target(struct targets *targets, selprof_offset link, struct target target)
{
    g_hash_table_insert(targets->by_link, GUINT_TO_POINTER(link), g_memdup(&target, sizeof target));
}

static struct target *target_of(const struct targets *targets, selprof_offset link)
{
    return g_hash_table_lookup(targets->by_link, GUINT_TO_POINTER(link));
}

static void find_targets(const struct profile *profile, struct targets *targets)
{
    for (guint each = 0; each < profile->threads->len; each++) {
        struct profile_thread *thread = profile->threads->pdata[each];
        GArray *open = g_array_new(false, false, sizeof(struct profile_event));
        g_ptr_array_add(targets->open, open);
        add_target(targets, thread->record, (struct target){thread, PROFILE_NO_NODE, open, 0});
        for (guint index = 0; index < stack_of(thread)->nodes->len; index++)
            add_target(targets, stack_node(stack_of(thread), index)->path,
                       (struct target){thread, index, open, 0});
    }
}

static struct profile_event pop_call(const struct targets *targets, const struct target *context)
{
    GArray *open = context->open;
    struct profile_event call = g_array_index(open, struct profile_event, open->len - 1);
    g_array_set_size(open, open->len - 1);
    target_of(targets, stack_node(stack_of(context->thread), call.node)->path)->open_count--;
    return call;
}

/* A call that began before the ring does is left out. Those above it were left by a jump. */
static void end_call(const struct targets *targets, const struct target *path, uint64_t time)
{
    for (guint count = path->open_count; count && path->open_count == count;) {
        struct profile_event call = pop_call(targets, path);
        call.end = time;
        g_array_append_val(stack_of(path->thread)->events, call);
    }
}

static void forget_calls(const struct targets *targets, const struct profile *profile)
{
    for (guint each = 0; each < profile->threads->len; each++) {
        const struct target *context =
            target_of(targets, ((struct profile_thread *)profile->threads->pdata[each])->record);
        while (context->open->len)
            pop_call(targets, context);
    }
}

static void change_turn(GArray *turns, struct profile_turn *turn, const struct profile_thread *next,
                        uint64_t time)
{
    turn->end = time;
    if (turn->thread && turn->thread != next)
        g_array_append_val(turns, *turn);
    if (turn->thread != next)
        *turn = (struct profile_turn){next, time, 0};
}

static bool read_ring(struct firmware_reader *reader, const struct targets *targets)
{
    const struct selprof_firmware_header *header = &reader->header;
    struct profile *profile = reader->profile;
    unsigned length = header->ring.length;
    g_autofree struct selprof_firmware_event *ring = g_new(struct selprof_firmware_event, length);
    if (header->next_event >= length ||
        !firmware_claim(reader, header->ring.start, ring, length * sizeof *ring))
        return firmware_reject(reader, header->ring.start);
    unsigned count = header->flags & SELPROF_FIRMWARE_RING_WRAPPED ? length : header->next_event;
    unsigned first = header->next_event + length - count;

    /* An event has only the low bits of its time, so each is found from the next. */
    g_autofree uint64_t *times = g_new(uint64_t, count + 1);
    times[count] = selprof_time_of(header, header->reading);
    for (unsigned index = count; index--;) {
        const struct selprof_firmware_event *event = &ring[(first + index) % length];
        uint64_t low = (uint64_t)(event->time_high_and_kind >> KIND_BITS) << 32 | event->time;
        times[index] =
            times[index + 1] - MIN((times[index + 1] - low) & EVENT_TIME_MASK, times[index + 1]);
    }

    struct profile_turn turn = {0};
    for (unsigned index = 0; index < count; index++) {
        const struct selprof_firmware_event *event = &ring[(first + index) % length];
        unsigned kind = event->time_high_and_kind % (1 << KIND_BITS);
        struct target *target = target_of(targets, event->link);
        bool is_path = target && target->node != PROFILE_NO_NODE;
        if (kind == SELPROF_EVENT_ENTER && is_path) {
            g_array_append_vals(target->open,
                                &(struct profile_event){times[index], 0, target->node, 0}, 1);
            target->open_count++;
        } else if (kind == SELPROF_EVENT_EXIT && is_path) {
            end_call(targets, target, times[index]);
        }
        if (kind == SELPROF_EVENT_PAUSE)
            forget_calls(targets, profile);
        /* The oldest events may be of a turn whose start is gone. */
        if (kind >= SELPROF_EVENT_RUN || (kind == SELPROF_EVENT_ENTER && !turn.thread))
            change_turn(profile->board.turns, &turn, target ? target->thread : NULL, times[index]);
    }
    change_turn(profile->board.turns, &turn, NULL, times[count]);
    return true;
}

static bool read_histograms(struct firmware_reader *reader, const struct targets *targets)
{
    struct selprof_firmware_area area = reader->header.histograms;
    g_autofree struct selprof_firmware_bucket *table =
        g_new(struct selprof_firmware_bucket, area.length);
    if (!firmware_claim(reader, area.start, table, area.length * sizeof *table))
        return false;
    for (const struct selprof_firmware_bucket *entry = table; entry < table + area.length;
         entry++) {
        const struct target *path = target_of(targets, entry->path);
        if (!path || path->node == PROFILE_NO_NODE ||
            entry->bucket >= SELPROF_ROWS * SELPROF_ROW_BUCKETS)
            continue;
        const uint64_t **row =
            &g_array_index(stack_of(path->thread)->durations, struct profile_durations, path->node)
                 .rows[entry->bucket / SELPROF_ROW_BUCKETS];
        if (!*row) {
            *row = g_new0(uint64_t, SELPROF_ROW_BUCKETS);
            g_ptr_array_add(reader->profile->owned, (void *)*row);
        }
        ((uint64_t *)*row)[entry->bucket % SELPROF_ROW_BUCKETS] += entry->calls;
    }
    return true;
}

bool firmware_areas_read(struct firmware_reader *reader)
{
    const struct selprof_firmware_header *header = &reader->header;
    g_autoptr(GHashTable) by_link = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct targets targets = {by_link, open};
    find_targets(reader->profile, &targets);
    reader->profile->board.turns = g_array_new(false, false, sizeof(struct profile_turn));
    return (!header->ring.start || !header->ring.length || read_ring(reader, &targets)) &&
           (!header->histograms.start || !header->histograms.length ||
            read_histograms(reader, &targets));
}
