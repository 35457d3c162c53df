#include "cli/read/firmware_records.h"

#include <stdlib.h>
#include <string.h>

#include "cli/read/catalog.h"

struct firmware_reader {
    struct profile *profile;
    struct selprof_firmware_header header;
    const char *catalog;
    GHashTable *functions; /* key -> struct catalog_entry */
    GHashTable *claimed;   /* links */
    uint64_t handler_calls;
    selprof_link damage;
};

static bool read_catalog(struct firmware_reader *reader, GError **error)
{
    struct profile *profile = reader->profile;
    GArray *entries = catalog_parse(reader->catalog, reader->header.catalog_size);
    if (!entries)
        return fail(
            error,
            "%s: the firmware's profile is damaged (its names); did the firmware write over it?",
            profile->path);
    g_ptr_array_add(profile->catalogs, entries);
    for (guint index = 0; index < entries->len; index++) {
        struct catalog_entry *entry = &g_array_index(entries, struct catalog_entry, index);
        if (entry->kind != SELPROF_ENTRY_PROBED)
            continue;
        gpointer key = GUINT_TO_POINTER(selprof_firmware_key(entry->id));
        const struct catalog_entry *other = g_hash_table_lookup(reader->functions, key);
        if (other && other->id != entry->id)
            return fail(error, "%s: %s and %s happen to share their counters; select only one",
                        profile->path, other->fields[SELPROF_FIELD_SYMBOL],
                        entry->fields[SELPROF_FIELD_SYMBOL]);
        g_hash_table_insert(reader->functions, key, entry);
    }
    return true;
}

static bool reject(struct firmware_reader *reader, selprof_link link)
{
    reader->damage = link;
    return false;
}

static bool lies_within(const struct firmware_reader *reader, selprof_link link, size_t size)
{
    return (size_t)link * SELPROF_LINK_UNIT + size <= reader->header.size;
}

/* Other tasks may make records while the profile is being sent. */
static bool is_too_new(const struct firmware_reader *reader, selprof_link link)
{
    return reader->header.flags & SELPROF_FIRMWARE_SENT && !lies_within(reader, link, 1);
}

/* Each record has one link to it, so a second is damage, and no walk can loop. */
static bool claim(struct firmware_reader *reader, selprof_link link, void *record, size_t size)
{
    if (!lies_within(reader, link, size) ||
        !g_hash_table_add(reader->claimed, GUINT_TO_POINTER(link)))
        return reject(reader, link);
    memcpy(record, reader->profile->firmware_start + (size_t)link * SELPROF_LINK_UNIT, size);
    return true;
}

struct found_path {
    selprof_link link;
    uint64_t function, calls;
    struct selprof_firmware_path record;
};

static int compare_links(const void *left, const void *right)
{
    return ((const struct found_path *)left)->link - ((const struct found_path *)right)->link;
}

static void add_link(const struct firmware_reader *reader, GArray *paths, selprof_link link)
{
    if (link && !is_too_new(reader, link))
        g_array_append_vals(paths, &(struct found_path){.link = link}, 1);
}

/* The paths of a tree and of all trees beneath it, oldest first; or NULL. */
static GArray *gather_paths(struct firmware_reader *reader, selprof_link top)
{
    g_autoptr(GArray) paths = g_array_new(false, false, sizeof(struct found_path));
    add_link(reader, paths, top);
    for (guint index = 0; index < paths->len; index++) {
        struct found_path *path = &g_array_index(paths, struct found_path, index);
        if (!claim(reader, path->link, &path->record, sizeof path->record))
            return NULL;
        const struct selprof_firmware_path record = path->record;
        const struct catalog_entry *entry = g_hash_table_lookup(
            reader->functions, GUINT_TO_POINTER(record.key & ~SELPROF_KEY_RESUMED));
        if (!entry) {
            reject(reader, path->link);
            return NULL;
        }
        path->function = entry->id;
        path->calls = (uint64_t)record.calls_high << 32 | record.calls;
        add_link(reader, paths, record.branches[0]);
        add_link(reader, paths, record.branches[1]);
        if (!(record.flags & SELPROF_PATH_RECURSIVE))
            add_link(reader, paths, record.callees);
    }
    g_array_sort(paths, compare_links);
    return g_steal_pointer(&paths);
}

static uint32_t index_of(GArray *paths, selprof_offset link)
{
    const struct found_path *all = (const void *)paths->data, wanted = {.link = link};
    const struct found_path *found =
        all ? bsearch(&wanted, all, paths->len, sizeof *all, compare_links) : NULL;
    return found ? (uint32_t)(found - all) : PROFILE_NO_NODE;
}

static bool read_nodes(struct firmware_reader *reader, struct profile_stack *stack, GArray *paths,
                       selprof_link root)
{
    for (guint index = 0; index < paths->len; index++) {
        const struct found_path *path = &g_array_index(paths, struct found_path, index);
        const struct selprof_firmware_path *record = &path->record;
        uint64_t unreturned = MIN((uint32_t)(record->calls - record->returns), path->calls);
        struct profile_node node = {
            .function = path->function,
            .calls = path->calls,
            .returns = path->calls - unreturned,
            .clocked_calls = path->calls,
            .total = record->total,
            .self = record->self,
            .parent = index_of(paths, record->caller),
            .path = path->link,
            .anchor = record->flags & SELPROF_PATH_RECURSIVE ? record->anchor : path->link,
            .site_flags =
                SELPROF_SITE_TIMED | (record->key & SELPROF_KEY_RESUMED ? SELPROF_SITE_RESUMED : 0),
            .path_flags = record->flags & (SELPROF_PATH_RECURSIVE | SELPROF_PATH_APPROXIMATE),
        };
        if (record->caller != root && node.parent >= index)
            return reject(reader, path->link);
        g_array_append_val(stack->nodes, node);
        struct profile_durations durations = {.function = path->function,
                                              .shortest = selprof_unpack_ticks(record->shortest),
                                              .longest = selprof_unpack_ticks(record->longest)};
        g_array_append_val(stack->durations, durations);
    }
    return true;
}

static bool is_clocked(GArray *paths, uint32_t index)
{
    return g_array_index(paths, struct found_path, index).record.flags & SELPROF_PATH_CLOCKED;
}

/* Firmware may run while it sends, so a clocked path with no frame is taken to have returned. */
static bool read_frames(struct firmware_reader *reader, struct profile_stack *stack, GArray *paths,
                        const struct selprof_firmware_context *record)
{
    g_autofree bool *has_frame = g_new0(bool, paths->len);
    unsigned depth = is_too_new(reader, record->frames) ? 0 : record->depth;
    for (unsigned level = 0; level < depth; level++) {
        struct selprof_frame found;
        if (!claim(reader, record->frames + level * sizeof found / SELPROF_LINK_UNIT, &found,
                   sizeof found))
            return false;
        struct profile_frame frame = {found.start, found.callees, index_of(paths, found.node),
                                      found.outermost, 0};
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

static char *name_of(const struct selprof_firmware_context *record)
{
    static const char *const exceptions[] = {
        [2] = "NMI",        [3] = "HardFault",   [4] = "MemManage", [5] = "BusFault",
        [6] = "UsageFault", [7] = "SecureFault", [11] = "SVCall",   [12] = "DebugMonitor",
        [14] = "PendSV",    [15] = "SysTick"};
    const int first_interrupt = G_N_ELEMENTS(exceptions);
    if (record->exception >= first_interrupt)
        return g_strdup_printf("handler IRQ %d", record->exception - first_interrupt);
    if (exceptions[record->exception])
        return g_strdup_printf("handler %s", exceptions[record->exception]);
    if (record->name[0])
        return g_strdup_printf("task %.*s", (int)sizeof record->name, record->name);
    return record->task ? g_strdup_printf("task %#x", record->task) : g_strdup("main");
}

static bool read_stack(struct firmware_reader *reader, selprof_link link,
                       const struct selprof_firmware_context *record)
{
    struct profile_stack *stack = stack_new();
    g_ptr_array_add(profile_add_thread(reader->profile, link, name_of(record))->stacks, stack);
    selprof_link root = link + offsetof(struct selprof_firmware_context, root) / SELPROF_LINK_UNIT;
    /* Without a jump no call was unwound, though the records may be of different instants. */
    stack->moving = !(record->flags & SELPROF_CONTEXT_JUMPED);
    g_autoptr(GArray) paths = gather_paths(reader, record->root.callees);
    if (!paths || !read_nodes(reader, stack, paths, root) ||
        !read_frames(reader, stack, paths, record))
        return false;
    for (guint index = 0; record->exception && index < paths->len; index++)
        reader->handler_calls += g_array_index(paths, struct found_path, index).calls;
    stack->flags = record->flags & SELPROF_CONTEXT_JUMPED;
    stack->latest = record->latest;
    stack->current = index_of(paths, record->current);
    if (link != reader->header.running && stack->frames->len && record->latest < reader->header.now)
        g_array_index(stack->frames, struct profile_frame, stack->frames->len - 1).callees +=
            reader->header.now - record->latest;
    return true;
}

static bool read_stacks(struct firmware_reader *reader)
{
    struct selprof_firmware_context record;
    for (selprof_link link = reader->header.contexts; link; link = record.older)
        if (!claim(reader, link, &record, sizeof record) || !read_stack(reader, link, &record))
            return false;
    /* Probes in interrupt handlers slow all other code down, as a sampler thread does. */
    struct selprof_header *header = &reader->profile->header;
    double share = (double)reader->handler_calls * header->clocked_cost / (header->latest + 1.0);
    header->sampler_share = MIN(share, 1 << SELPROF_FRACTION_BITS);
    return true;
}

static bool read_counts(struct firmware_reader *reader)
{
    uint32_t size = reader->header.counted_size;
    if (!size)
        return true;
    const char *entries = reader->catalog + reader->header.catalog_size;
    GArray *counts =
        profile_add_thread(reader->profile, 0, g_strdup("all tasks and handlers"))->counts;
    struct selprof_firmware_counted counted;
    for (size_t offset = 0; offset + sizeof counted <= size; offset += sizeof counted) {
        memcpy(&counted, entries + offset, sizeof counted);
        const struct catalog_entry *entry =
            g_hash_table_lookup(reader->functions, GUINT_TO_POINTER(counted.key));
        if (!entry)
            return reject(reader, 0);
        struct profile_count count = {.function = entry->id};
        memcpy(&count.calls, entries + size + offset, sizeof count.calls);
        if (count.calls)
            g_array_append_val(counts, count);
    }
    return true;
}

bool firmware_records_read(struct profile *profile, const struct selprof_firmware_header *header,
                           const char *catalog, GError **error)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    struct firmware_reader reader = {.profile = profile,
                                     .header = *header,
                                     .catalog = catalog,
                                     .functions = functions,
                                     .claimed = claimed};
    if (!read_catalog(&reader, error))
        return false;
    return (read_counts(&reader) && read_stacks(&reader)) ||
           fail(error,
                "%s: the firmware's profile is damaged (at byte %u); did the firmware write over "
                "it?",
                profile->path, reader.damage * SELPROF_LINK_UNIT);
}
