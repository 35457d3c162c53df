#include "cli/read/firmware_format_1.h"

#include <string.h>

/* Its runtime timed only a part of the exit probe. The costs of a clocked call's two probes and of
 * a `count` probe are estimated as these multiples of that part. */
#define CLOCKED_COST_SHARE 2.5
#define COUNTED_COST_SHARE 0.25

struct old_header {
    char magic[8];
    uint16_t format, flags;
    uint32_t capacity, size, catalog_size;
    uint64_t now;
    uint32_t hertz, lost_calls;
    selprof_link contexts, running;
    uint32_t counted_size, cost_samples, cost;
};

/* Its self time leaves out that of other contexts. With SELPROF_PATH_CLOCKED it has a frame. */
struct old_path {
    uint32_t key;
    selprof_link branches[2], caller, callees;
    uint16_t flags, calls_high;
    uint32_t calls, returns, shortest, longest;
    uint64_t total, self;
};

struct old_context {
    uint8_t flags, is_dropping;
    uint16_t exception;
    selprof_link current;
    selprof_link frames; /* an array of struct selprof_frame, whose `node` is a link */
    uint16_t depth, frame_capacity;
    selprof_link older, interrupted;
    uint64_t latest; /* if it is not running, it has waited since then */
    uint32_t task;
    char name[20];
    struct old_path root;
};

G_STATIC_ASSERT(sizeof(struct old_header) == FIRMWARE_FORMAT_1_HEADER_SIZE);
G_STATIC_ASSERT(sizeof(struct old_path) == sizeof(struct selprof_firmware_path));

void firmware_format_1_upgrade(struct selprof_firmware_header *header)
{
    struct old_header old;
    memcpy(&old, header, sizeof old);
    *header = (struct selprof_firmware_header){
        .format = old.format,
        .flags = old.flags,
        .capacity = old.capacity,
        .size = old.size,
        .catalog = sizeof old,
        .catalog_end = sizeof old + old.catalog_size,
        .now = old.now,
        .hertz = old.hertz,
        .lost_calls = old.lost_calls,
        .contexts = old.contexts * SELPROF_LINK_UNIT,
        .running = old.running * SELPROF_LINK_UNIT,
        .counted_end = old.counted_size,
        .cost_samples = old.cost_samples,
        .cost = old.cost,
    };
}

static struct old_path path_at(GArray *paths, uint32_t index)
{
    struct old_path path;
    memcpy(&path, &g_array_index(paths, struct found_path, index).record, sizeof path);
    return path;
}

static bool read_nodes(struct firmware_reader *reader, struct profile_stack *stack, GArray *paths,
                       selprof_link root)
{
    for (guint index = 0; index < paths->len; index++) {
        struct old_path path = path_at(paths, index);
        struct profile_node *node = firmware_add_node(reader, stack, paths, root, path.flags);
        if (!node)
            return false;
        node->calls = node->clocked_calls = (uint64_t)path.calls_high << 32 | path.calls;
        node->returns = node->calls - MIN((uint32_t)(path.calls - path.returns), node->calls);
        node->total = path.total;
        node->self = path.self;
        struct profile_durations durations = {.function = node->function,
                                              .shortest = selprof_unpack_ticks(path.shortest),
                                              .longest = selprof_unpack_ticks(path.longest)};
        g_array_append_val(stack->durations, durations);
    }
    return true;
}

static bool is_clocked(GArray *paths, uint32_t index)
{
    return path_at(paths, index).flags & SELPROF_PATH_CLOCKED;
}

/* Firmware may run while it sends, so a clocked path with no frame is taken to have returned. */
static bool read_frames(struct firmware_reader *reader, struct profile_stack *stack, GArray *paths,
                        const struct old_context *record)
{
    g_autofree bool *has_frame = g_new0(bool, paths->len);
    unsigned depth = firmware_is_too_new(reader, record->frames) ? 0 : record->depth;
    for (unsigned level = 0; level < depth; level++) {
        struct selprof_frame found;
        if (!firmware_claim(reader, record->frames + level * sizeof found / SELPROF_LINK_UNIT,
                            &found, sizeof found))
            return false;
        struct profile_frame frame = {found.start, found.callees,
                                      firmware_index_of(paths, found.node), found.outermost, 0};
        if (frame.node != PROFILE_NO_NODE && is_clocked(paths, frame.node)) {
            has_frame[frame.node] = true;
            g_array_append_val(stack->frames, frame);
        }
    }
    for (guint index = 0; index < paths->len; index++) {
        struct profile_node *node = &g_array_index(stack->nodes, struct profile_node, index);
        node->returns += !stack->moving && is_clocked(paths, index) && !has_frame[index];
    }
    return true;
}

static bool read_stack(struct firmware_reader *reader, selprof_link link,
                       const struct old_context *record, double *handler_calls)
{
    struct profile_stack *stack =
        firmware_add_thread(reader->profile, link, record->exception, record->task, record->name);
    selprof_link root = link + offsetof(struct old_context, root) / SELPROF_LINK_UNIT;
    /* Without a jump no call was unwound, though the records may be of different instants. */
    stack->moving = !(record->flags & SELPROF_CONTEXT_JUMPED);
    g_autoptr(GArray) paths =
        firmware_gather_paths(reader, record->root.callees, offsetof(struct old_path, flags));
    if (!paths || !read_nodes(reader, stack, paths, root) ||
        !read_frames(reader, stack, paths, record))
        return false;
    for (guint index = 0; record->exception && index < paths->len; index++)
        *handler_calls += stack_node(stack, index)->calls;
    stack->flags = record->flags & SELPROF_CONTEXT_JUMPED;
    stack->latest = record->latest;
    stack->current = firmware_index_of(paths, record->current);
    uint64_t now = reader->header.now;
    if (link != firmware_link_to(reader, reader->header.running) && stack->frames->len &&
        record->latest < now)
        g_array_index(stack->frames, struct profile_frame, stack->frames->len - 1).callees +=
            now - record->latest;
    return true;
}

bool firmware_format_1_read_stacks(struct firmware_reader *reader)
{
    double handler_calls = 0;
    struct old_context record;
    for (selprof_link link = firmware_link_to(reader, reader->header.contexts); link;
         link = record.older)
        if (!firmware_claim(reader, link, &record, sizeof record) ||
            !read_stack(reader, link, &record, &handler_calls))
            return false;
    struct selprof_header *header = &reader->profile->header;
    double exit_cost = header->clocked_cost;
    header->clocked_cost = exit_cost * CLOCKED_COST_SHARE;
    header->counted_cost = exit_cost * COUNTED_COST_SHARE;
    /* Probes in interrupt handlers slow all other code down, as a sampler thread does. */
    double share = handler_calls * header->clocked_cost / (header->latest + 1.0);
    header->sampler_share = MIN(share, 1 << SELPROF_FRACTION_BITS);
    return true;
}
