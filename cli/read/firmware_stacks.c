#include "cli/read/firmware_stacks.h"

#include <math.h>

#include "cli/read/firmware_areas.h"

#define TICK_MASK ((UINT64_C(1) << SELPROF_TICK_BITS) - 1)
#define LAST_FAULT 7 /* from the NMI to SecureFault */

static bool is_fault(int exception)
{
    return exception > 0 && exception <= LAST_FAULT;
}

static struct profile_node *node_at(struct profile_stack *stack, uint32_t index)
{
    return &g_array_index(stack->nodes, struct profile_node, index);
}

static void add_durations(const struct firmware_reader *reader, struct profile_stack *stack,
                          const struct found_path *path)
{
    const struct selprof_firmware_path *record = &path->record;
    bool is_recursive = record->flags & SELPROF_PATH_RECURSIVE;
    bool is_full = record->flags & SELPROF_PATH_LACKS_HISTOGRAM;
    struct profile_durations durations = {.function = path->function, .shortest = UINT64_MAX};
    if (record->shortest != UINT32_MAX) {
        durations.shortest = selprof_unpack_ticks(record->shortest);
        durations.longest =
            is_recursive ? durations.shortest : selprof_unpack_ticks(record->longest);
        durations.longest_running = is_recursive ? 0 : selprof_unpack_ticks(record->worst) + 1;
        durations.lacks_rows = is_recursive || is_full;
    }
    reader->profile->firmware.lacks_histograms |= is_full;
    g_array_append_val(stack->durations, durations);
}

static bool read_nodes(struct firmware_reader *reader, struct profile_stack *stack, GArray *paths,
                       selprof_link root, bool is_root_slow)
{
    for (guint index = 0; index < paths->len; index++) {
        const struct found_path *path = &g_array_index(paths, struct found_path, index);
        const struct selprof_firmware_path *record = &path->record;
        struct profile_node *node = firmware_add_node(reader, stack, paths, root, record->flags);
        if (!node)
            return false;
        node->calls = node->clocked_calls =
            record->waiting >> SELPROF_TICK_BITS << 32 | record->calls;
        node->returns = node->calls - MIN(record->unreturned, node->calls);
        if (record->unreturned && !(record->flags & SELPROF_PATH_RECURSIVE))
            stack->flags |= SELPROF_CONTEXT_JUMPED;
        node->waiting = record->waiting & TICK_MASK;
        node->self = (record->running & TICK_MASK) + node->waiting;
        bool is_slow = record->flags || reader->header.histograms.start ||
                       (is_root_slow && record->caller == root);
        node->setup = 2 * (is_slow ? node->calls : 1); /* its operations of the slow path */
        if (record->flags & SELPROF_PATH_TRACED)
            node->site_flags |= SELPROF_SITE_TRACED;
        add_durations(reader, stack, path);
    }
    return true;
}

/* The anchors that lead to the current path are open, and each has a frame. Those only tell when
 * the calls began: their time so far is in the paths. */
static bool read_open_calls(struct firmware_reader *reader, struct profile_stack *stack,
                            const struct selprof_firmware_context *record)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t index = stack->current; index != PROFILE_NO_NODE;) {
        struct profile_node *node = node_at(stack, index);
        if (!node_is_shared(node)) {
            node->returns -= node->returns > 0;
            g_array_append_val(open, index);
        }
        index = node->parent;
    }
    const size_t frame_size = sizeof(struct selprof_firmware_frame);
    uint32_t floor =
        record->ceiling + frame_size - (SELPROF_FIRST_FRAMES << MIN(record->doublings, 16));
    /* The context's cells may be of different instants. */
    if (record->top != floor + open->len * frame_size ||
        firmware_is_too_new(reader, firmware_link_to(reader, record->top)))
        return true;
    for (guint depth = 1; depth <= open->len; depth++) {
        struct selprof_firmware_frame found;
        if (!firmware_claim(reader, firmware_link_to(reader, floor + depth * frame_size), &found,
                            sizeof found))
            return false;
        struct profile_frame frame = {
            .start = found.token ? selprof_time_of(&reader->header, found.start) : found.start,
            .node = g_array_index(open, uint32_t, open->len - depth)};
        g_array_append_val(stack->frames, frame);
    }
    return true;
}

static bool read_stack(struct firmware_reader *reader, selprof_link link,
                       const struct selprof_firmware_context *record)
{
    struct profile *profile = reader->profile;
    struct profile_stack *stack =
        firmware_add_thread(profile, link, record->exception, record->task, record->name);
    struct profile_thread *thread = profile->threads->pdata[profile->threads->len - 1];
    selprof_link root = link + offsetof(struct selprof_firmware_context, root) / SELPROF_LINK_UNIT;
    g_autoptr(GArray) paths = firmware_gather_paths(reader, record->root.callees,
                                                    offsetof(struct selprof_firmware_path, flags));
    bool is_root_slow = record->exception && !(record->flags & SELPROF_CONTEXT_ANNOUNCED);
    if (!paths || !read_nodes(reader, stack, paths, root, is_root_slow))
        return false;
    stack->flags |= record->flags & SELPROF_CONTEXT_JUMPED;
    stack->moving =
        !stack->flags; /* no call was unwound, though records may be of other instants */
    stack->current = firmware_index_of(paths, record->current);
    thread->is_unprivileged = record->flags & SELPROF_CONTEXT_UNPRIVILEGED;

    /* A context has every tick since the clock was 0, but for the wait that it is still in. */
    uint64_t running = record->root.running & TICK_MASK;
    uint64_t booked = running + record->root.waiting;
    for (guint index = 0; index < paths->len; index++) {
        booked += node_at(stack, index)->self;
        running += node_at(stack, index)->self - node_at(stack, index)->waiting;
    }
    stack->slow_ticks = record->excluded - MIN(booked - running, record->excluded);
    thread->cpu_ns = running * 1e9 / reader->header.hertz;
    uint64_t now = selprof_time_of(&reader->header, reader->header.reading);
    if (stack->current != PROFILE_NO_NODE && booked < now) {
        node_at(stack, stack->current)->self += now - booked;
        node_at(stack, stack->current)->waiting += now - booked;
    }
    stack->latest = MAX(booked, now);

    g_autofree uint64_t *beneath = g_new0(uint64_t, paths->len);
    for (guint index = paths->len; index--;) {
        struct profile_node *node = node_at(stack, index);
        beneath[index] += node->self;
        node->total = node_is_shared(node) ? 0 : beneath[index];
        if (node->parent != PROFILE_NO_NODE)
            beneath[node->parent] += beneath[index];
    }
    return read_open_calls(reader, stack, record);
}

static struct profile_stack *stack_at(const struct profile *profile, guint index)
{
    return ((struct profile_thread *)profile->threads->pdata[index])->stacks->pdata[0];
}

/* The records that were sent last may be later than the header. */
static void find_end(struct profile *profile, double ns_per_tick)
{
    struct selprof_header *header = &profile->header;
    double length_ns = (header->latest - header->start) * ns_per_tick, cpu_ns = 0;
    for (guint index = 0; index < profile->threads->len; index++) {
        header->latest = MAX(header->latest, stack_at(profile, index)->latest);
        cpu_ns += ((struct profile_thread *)profile->threads->pdata[index])->cpu_ns;
    }
    header->latest =
        MAX(header->latest, header->start + (uint64_t)fmin(cpu_ns / ns_per_tick, 0x1p62));
    /* What ran after its own record was sent is in no figure. */
    profile->cpu_ns = fmax(length_ns, cpu_ns);
    for (guint index = 0; index < profile->threads->len; index++) {
        struct profile_stack *stack = stack_at(profile, index);
        uint64_t end = stack->latest = header->latest;
        for (guint depth = stack->frames->len; depth--;) {
            struct profile_frame *frame =
                &g_array_index(stack->frames, struct profile_frame, depth);
            frame->start = MIN(frame->start, end);
            frame->callees = end - frame->start; /* so that it adds no self time */
            end = frame->start;
        }
    }
}

/* `below` leads from each handler to what it has interrupted. `top` is the first to be listed. */
static void list_stopped(struct firmware_reader *reader, GHashTable *below, selprof_link top)
{
    const struct selprof_firmware_header *header = &reader->header;
    struct profile_board *board = &reader->profile->board;
    const GPtrArray *threads = reader->profile->threads;
    board->stopped = g_ptr_array_new();
    if (is_fault(header->sender - 1))
        board->fault = header->sender - 1;
    if (header->flags & SELPROF_FIRMWARE_SENT && !board->fault)
        return;
    for (void *link = GUINT_TO_POINTER(top); link;) {
        for (guint index = 0; index < threads->len; index++)
            if (((struct profile_thread *)threads->pdata[index])->record == GPOINTER_TO_UINT(link))
                g_ptr_array_add(board->stopped, threads->pdata[index]);
        void *next = g_hash_table_lookup(below, link);
        g_hash_table_remove(below, link);
        link = next;
    }
}

bool firmware_stacks_read(struct firmware_reader *reader)
{
    g_autoptr(GHashTable) below = g_hash_table_new(NULL, NULL);
    struct selprof_firmware_context record;
    selprof_link top = firmware_link_to(reader, reader->header.running);
    for (selprof_link link = firmware_link_to(reader, reader->header.contexts); link;
         link = firmware_link_to(reader, record.older)) {
        if (!firmware_claim(reader, link, &record, sizeof record) ||
            !read_stack(reader, link, &record))
            return false;
        /* The fault's own handler is not where it came. */
        if (link == top && is_fault(record.exception) &&
            record.exception + 1 == reader->header.sender)
            top = firmware_link_to(reader, record.interrupted);
        if (record.exception)
            g_hash_table_insert(below, GUINT_TO_POINTER(link),
                                GUINT_TO_POINTER(firmware_link_to(reader, record.interrupted)));
    }
    find_end(reader->profile, 1e9 / reader->header.hertz);
    list_stopped(reader, below, top);
    return firmware_areas_read(reader);
}
