#include "cli/read/firmware_reader.h"

#include <stdlib.h>
#include <string.h>

#include "cli/read/catalog.h"

bool firmware_reject(struct firmware_reader *reader, selprof_link link)
{
    reader->damage = link;
    return false;
}

selprof_link firmware_link_to(const struct firmware_reader *reader, uint32_t address)
{
    return address ? MIN((address - reader->header.address) / SELPROF_LINK_UNIT, UINT16_MAX) : 0;
}

static bool lies_within(const struct firmware_reader *reader, selprof_link link, size_t size)
{
    return (size_t)link * SELPROF_LINK_UNIT + size <= reader->header.size;
}

bool firmware_is_too_new(const struct firmware_reader *reader, selprof_link link)
{
    return reader->header.flags & SELPROF_FIRMWARE_SENT && !lies_within(reader, link, 1);
}

bool firmware_claim(struct firmware_reader *reader, selprof_link link, void *record, size_t size)
{
    if (!lies_within(reader, link, size) ||
        !g_hash_table_add(reader->claimed, GUINT_TO_POINTER(link)))
        return firmware_reject(reader, link);
    memcpy(record, reader->profile->firmware_start + (size_t)link * SELPROF_LINK_UNIT, size);
    return true;
}

static int compare_links(const void *left, const void *right)
{
    return ((const struct found_path *)left)->link - ((const struct found_path *)right)->link;
}

static void add_link(const struct firmware_reader *reader, GArray *paths, selprof_link link)
{
    if (link && !firmware_is_too_new(reader, link))
        g_array_append_vals(paths, &(struct found_path){.link = link}, 1);
}

GArray *firmware_gather_paths(struct firmware_reader *reader, selprof_link top, size_t flags_offset)
{
    g_autoptr(GArray) paths = g_array_new(false, false, sizeof(struct found_path));
    add_link(reader, paths, top);
    for (guint index = 0; index < paths->len; index++) {
        struct found_path *path = &g_array_index(paths, struct found_path, index);
        if (!firmware_claim(reader, path->link, &path->record, sizeof path->record))
            return NULL;
        const struct selprof_firmware_path record = path->record;
        const struct catalog_entry *entry = g_hash_table_lookup(
            reader->functions, GUINT_TO_POINTER(record.key & ~SELPROF_KEY_RESUMED));
        if (!entry) {
            firmware_reject(reader, path->link);
            return NULL;
        }
        path->function = entry->id;
        add_link(reader, paths, record.branches[0]);
        add_link(reader, paths, record.branches[1]);
        if (!(((const uint8_t *)&record)[flags_offset] & SELPROF_PATH_RECURSIVE))
            add_link(reader, paths, record.callees);
    }
    g_array_sort(paths, compare_links);
    return g_steal_pointer(&paths);
}

uint32_t firmware_index_of(GArray *paths, selprof_offset link)
{
    const struct found_path *all = (const void *)paths->data, wanted = {.link = link};
    const struct found_path *found =
        all ? bsearch(&wanted, all, paths->len, sizeof *all, compare_links) : NULL;
    return found ? (uint32_t)(found - all) : PROFILE_NO_NODE;
}

struct profile_node *firmware_add_node(struct firmware_reader *reader, struct profile_stack *stack,
                                       GArray *paths, selprof_link root, unsigned flags)
{
    guint index = stack->nodes->len;
    const struct found_path *path = &g_array_index(paths, struct found_path, index);
    const struct selprof_firmware_path *record = &path->record;
    struct profile_node node = {
        .function = path->function,
        .parent = firmware_index_of(paths, record->caller),
        .path = path->link,
        .anchor = flags & SELPROF_PATH_RECURSIVE ? record->anchor : path->link,
        .site_flags =
            SELPROF_SITE_TIMED | (record->key & SELPROF_KEY_RESUMED ? SELPROF_SITE_RESUMED : 0),
        .path_flags = flags & (SELPROF_PATH_RECURSIVE | SELPROF_PATH_APPROXIMATE),
    };
    if (record->caller != root && node.parent >= index) {
        firmware_reject(reader, path->link);
        return NULL;
    }
    g_array_append_val(stack->nodes, node);
    return &g_array_index(stack->nodes, struct profile_node, index);
}

static char *name_of(unsigned exception, uint32_t task, const char name[20])
{
    static const char *const exceptions[] = {
        [2] = "NMI",        [3] = "HardFault",   [4] = "MemManage", [5] = "BusFault",
        [6] = "UsageFault", [7] = "SecureFault", [11] = "SVCall",   [12] = "DebugMonitor",
        [14] = "PendSV",    [15] = "SysTick"};
    const unsigned first_interrupt = G_N_ELEMENTS(exceptions);
    if (exception >= first_interrupt)
        return g_strdup_printf("handler IRQ %u", exception - first_interrupt);
    if (exceptions[exception])
        return g_strdup_printf("handler %s", exceptions[exception]);
    if (name[0])
        return g_strdup_printf("task %.20s", name);
    return task ? g_strdup_printf("task %#x", task) : g_strdup("main");
}

struct profile_stack *firmware_add_thread(struct profile *profile, selprof_link link,
                                          unsigned exception, uint32_t task, const char name[20])
{
    struct profile_stack *stack = stack_new();
    stack->record = link;
    g_ptr_array_add(profile_add_thread(profile, link, name_of(exception, task, name))->stacks,
                    stack);
    return stack;
}
