/* Adding a profile to an archive: its header, modules, threads and contexts. */
#include "runtime/archive/archive.h"

#include "runtime/archive/calls.h"
#include "runtime/archive/durations.h"
#include "runtime/hosted/modules.h"

enum {
    READS_OF_EACH_BYTE = 16,
    BYTES_PER_STEP = 64, /* of comparing two catalogs, which mostly differ early */
    SPARE_CAPACITY = 64 << 10,
    MAX_CAPACITY = 1 << 30,
    CONTEXT_KINDS = SELPROF_CONTEXT_FIBER | SELPROF_CONTEXT_BLURRED
};

static bool is_switched_off(const struct selprof_switch_record *record)
{
    return record->flags & SELPROF_SWITCH_WAS_TOO_HOT && !(record->flags & SELPROF_SWITCH_IS_ON);
}

/* If one process has stopped counting a function, the sum is short too. */
static void add_switches(struct archive *archive, const struct selprof_module_record *module,
                         selprof_offset offset)
{
    struct selprof_switch_record *to = in_archive(archive, module->switches);
    const struct selprof_switch_record *from =
        selprof_from_source(archive, offset, (uint64_t)module->counted_count * sizeof *from);
    const uint64_t *ids = in_archive(archive, module->counted);
    for (uint32_t index = 0; index < module->counted_count; index++, to++, from++) {
        to->off_at = from->off_at;
        if (!from->mode)
            continue;
        to->mode = from->mode;
        to->metrics |= from->metrics;
        to->flags = is_switched_off(to) ? to->flags : from->flags;
        *selprof_archived(archive, ARCHIVED_SWITCH, NULL, ids[index] & ~SELPROF_SHARES_COUNTER) =
            offset_in(archive, to);
    }
}

static selprof_offset copy_bytes(struct archive *archive, const void *bytes, size_t size)
{
    return offset_in(archive, selprof_new_record(archive, size, bytes, size));
}

static struct selprof_module_record *find_module(struct archive *archive,
                                                 const struct selprof_module_record *from)
{
    uint64_t count = from->counted_count;
    const void *ids =
        count ? selprof_from_source(archive, from->counted, count * sizeof(uint64_t)) : NULL;
    const void *catalog =
        from->catalog_size ? selprof_from_source(archive, from->catalog, from->catalog_size) : NULL;
    struct selprof_header *header = &archive->start->header;
    struct selprof_module_record *module;
    for (selprof_offset next = header->modules; next; next = module->older) {
        module = in_archive(archive, next);
        selprof_spend(archive, 1 + (module->catalog_size == from->catalog_size
                                        ? from->catalog_size / BYTES_PER_STEP
                                        : 0));
        if (module->catalog_size == from->catalog_size && module->counted_count == count &&
            !module->switches == !from->switches &&
            selprof_same(in_archive(archive, module->catalog), catalog, from->catalog_size) &&
            selprof_same(in_archive(archive, module->counted), ids, count * sizeof(uint64_t)))
            return module;
    }
    module = selprof_new_record(archive, sizeof *module, from, sizeof *from);
    module->counted = copy_bytes(archive, ids, count * sizeof(uint64_t));
    module->catalog = copy_bytes(archive, catalog, from->catalog_size);
    if (from->switches)
        module->switches = offset_in(
            archive,
            selprof_new_record(archive, count * sizeof(struct selprof_switch_record), NULL, 0));
    module->older = header->modules;
    header->modules = offset_in(archive, module);
    return module;
}

static void add_modules(struct archive *archive)
{
    const struct selprof_module_record *from;
    for (selprof_offset next = selprof_reverse_list(archive, archive->source.header.modules,
                                                    offsetof(struct selprof_module_record, older));
         next; next = from->older) {
        from = selprof_from_source(archive, next, sizeof *from);
        const struct selprof_module_record *module = find_module(archive, from);
        *selprof_place(archive, PLACE_OF_MODULE, next) = offset_in(archive, module);
        if (from->switches && from->counted_count)
            add_switches(archive, module, from->switches);
    }
}

static void add_counters(struct archive *archive, struct selprof_thread *thread,
                         selprof_offset next)
{
    for (const struct selprof_counters *from; next; next = from->older) {
        from = selprof_from_source(archive, next, sizeof *from);
        const struct selprof_counters empty = {
            thread->counters, *selprof_place(archive, PLACE_OF_MODULE, from->module)};
        require(archive, empty.module);
        size_t size = size_of_counters(in_archive(archive, empty.module));
        selprof_from_source(archive, next, size);
        uint32_t *known = selprof_archived(archive, ARCHIVED_COUNTERS, thread, empty.module);
        if (!*known)
            thread->counters = *known =
                offset_in(archive, selprof_new_record(archive, size, &empty, sizeof empty));
        struct selprof_counters *counters = in_archive(archive, *known);
        add_words(counters + 1, from + 1, size - sizeof *from);
    }
}

/* A process's second thread of a name is added to the second of the earlier processes. */
static struct selprof_thread *find_thread(struct archive *archive, const char *name)
{
    struct selprof_thread *threads = archive->start->threads;
    uint64_t kind = hash_of_name(name, true);
    uint32_t index = 0, fallback = ARCHIVED_THREADS - 1;
    for (; index < archive->thread_count; index++) {
        if (hash_of_name(threads[index].name, true) != kind)
            continue;
        if (!archive->source.has_taken_thread[index])
            break;
        fallback = index;
    }
    if (index == ARCHIVED_THREADS)
        return &threads[fallback];
    if (index == archive->thread_count) {
        threads[index].older = archive->start->header.threads;
        archive->start->header.threads = offset_in(archive, &threads[index]);
        archive->thread_count++;
    }
    archive->source.has_taken_thread[index] = true;
    return &threads[index];
}

/* A context may be linked in before its thread is, so a thread is added at its first mention. */
static struct selprof_thread *add_thread(struct archive *archive, selprof_offset offset)
{
    uint32_t *place = selprof_place(archive, PLACE_OF_THREAD, offset);
    if (*place)
        return in_archive(archive, *place);
    const struct selprof_thread *from = selprof_from_source(archive, offset, sizeof *from);
    struct selprof_thread *thread = find_thread(archive, from->name);
    *place = offset_in(archive, thread);
    if (from->thread_count > 1) {
        keep_earlier_name(thread);
        selprof_copy(thread->name, from->earlier_name, sizeof thread->name);
        thread->thread_count++;
        thread->earlier_names_differ |= from->earlier_names_differ;
    }
    keep_earlier_name(thread);
    selprof_copy(thread->name, from->name, sizeof thread->name);
    thread->thread_count += from->thread_count > 1 ? from->thread_count - 1 : 1;
    thread->tid = from->tid;
    thread->cpu_ns += from->cpu_ns;
    add_counters(archive, thread, from->counters);
    return thread;
}

/* The threads of a killed process have read their clocks later than the process's was. */
static void add_threads(struct archive *archive)
{
    struct selprof_header *header = &archive->source.header;
    uint64_t cpu_ns = 0;
    const struct selprof_thread *from;
    for (selprof_offset next =
             selprof_reverse_list(archive, header->threads, offsetof(struct selprof_thread, older));
         next; next = from->older) {
        from = selprof_from_source(archive, next, sizeof *from);
        cpu_ns += from->cpu_ns;
        add_thread(archive, next);
    }
    if (header->cpu_ns)
        header->cpu_ns = larger(header->cpu_ns, cpu_ns);
    else
        header->flags |= SELPROF_PROFILE_LACKS_RUNNING;
}

static void add_context(struct archive *archive, const struct selprof_context *from,
                        selprof_offset offset)
{
    const struct selprof_thread *thread = add_thread(archive, from->thread);
    uint32_t *known =
        selprof_archived(archive, ARCHIVED_CONTEXT, thread, from->flags & CONTEXT_KINDS);
    if (!*known) {
        struct selprof_context *context = selprof_new_record(archive, sizeof *context, NULL, 0);
        context->root.site = ROOT_SITE;
        context->current = offset_in(archive, &context->root);
        context->thread = offset_in(archive, thread);
        context->older = archive->start->header.contexts;
        archive->start->header.contexts = *known = offset_in(archive, context);
    }
    struct selprof_context *context = in_archive(archive, *known);
    context->flags |= from->flags;
    context->sampled_running += from->sampled_running;
    context->sampled_squares += from->sampled_squares;
    context->unsampled_running += from->unsampled_running;
    selprof_archive_calls(archive, context, from, offset);
    selprof_archive_durations(archive, context, from);
}

static void add_contexts(struct archive *archive)
{
    struct source *source = &archive->source;
    source->end = larger(source->header.start, source->header.latest);
    const struct selprof_context *from;
    for (selprof_offset next = source->header.contexts; next; next = from->older) {
        from = selprof_from_source(archive, next, sizeof *from);
        source->end = larger(source->end, from->latest);
        uint32_t depth;
        const struct selprof_frame *frames = selprof_frames_of(archive, from, &depth);
        while (depth--)
            source->end = larger(source->end, frames[depth].node ? frames[depth].start : 0);
    }
    for (selprof_offset next = source->header.contexts; next; next = from->older) {
        from = selprof_from_source(archive, next, sizeof *from);
        add_context(archive, from, next);
    }
}

/* A figure of 0 has not been measured. */
static uint64_t weighted_mean(uint64_t one, uint64_t weight, uint64_t other, uint64_t other_weight)
{
    enum { MAX_WEIGHT = 1 << 20 };
    if (!one || !other || !(weight | other_weight))
        return larger(one, other);
    for (; (weight | other_weight) >= MAX_WEIGHT; other_weight /= 2)
        weight /= 2;
    uint64_t all = weight + other_weight;
    return (one * weight + other * other_weight + all / 2) / all;
}

static void add_header(struct archive *archive, uint64_t earlier_calls)
{
    struct selprof_header *to = &archive->start->header;
    const struct selprof_header *from = &archive->source.header;
    bool is_first = !to->flags;
    if (is_first) {
        selprof_copy(to->magic, SELPROF_MAGIC, sizeof to->magic);
        to->format = SELPROF_FORMAT;
        to->created_unix_ns = from->created_unix_ns;
        to->pid = from->pid;
        to->rank = from->rank;
        selprof_copy(to->program, from->program, sizeof to->program);
        selprof_copy(to->host, from->host, sizeof to->host);
    }
    to->flags |= from->flags | SELPROF_PROFILE_ARCHIVE | SELPROF_PROFILE_EXITED;
    to->size_limit = larger(to->size_limit, from->size_limit);
    to->earlier_processes += from->earlier_processes + !is_first;
    to->earlier_unfinished += from->earlier_unfinished + !(from->flags & SELPROF_PROFILE_EXITED);
    to->lost_children += from->lost_children;
    to->cpu_ns += from->cpu_ns;
    to->upkeep_ns += from->upkeep_ns;
    to->unplaced_running += from->unplaced_running;

    uint64_t lives = to->latest - to->start - to->idle;
    uint64_t life = excess_of(archive->source.end - from->start, from->idle);
    if (is_first || from->start < to->start) {
        to->start = from->start;
        to->start_unix_ns = from->start_unix_ns;
    }
    to->latest = larger(larger(to->latest, archive->source.end), to->start + lives + life);
    to->idle = to->latest - to->start - lives - life;
    to->ns_per_tick = weighted_mean(to->ns_per_tick, lives, from->ns_per_tick, life);
    to->sample_gap = weighted_mean(to->sample_gap, lives, from->sample_gap, life);
    to->sampler_share = weighted_mean(to->sampler_share, lives, from->sampler_share, life);

    uint64_t calls = archive->calls - earlier_calls;
    to->clocked_cost = weighted_mean(to->clocked_cost, earlier_calls, from->clocked_cost, calls);
    to->unclocked_cost =
        weighted_mean(to->unclocked_cost, earlier_calls, from->unclocked_cost, calls);
    to->counted_cost = weighted_mean(to->counted_cost, earlier_calls, from->counted_cost, calls);
}

/* Records move only here. */
static bool make_space(struct archive *archive, uint64_t size)
{
    uint32_t used = archive->start ? archive->start->header.size : sizeof *archive->start;
    uint64_t needed = used + size + SPARE_CAPACITY;
    if (needed <= archive->capacity)
        return true;
    needed += used;
    struct archive_start *moved = needed <= MAX_CAPACITY ? port_private_memory(needed) : NULL;
    if (!moved)
        return false;
    if (archive->start) {
        selprof_copy(moved, archive->start, used);
        port_free_private_memory(archive->start, archive->capacity);
    }
    moved->header.size = used;
    archive->start = moved;
    archive->capacity = needed;
    return true;
}

static __attribute__((noinline)) void add_source(struct archive *archive)
{
    uint64_t earlier_calls = archive->calls;
    add_modules(archive);
    add_threads(archive);
    add_contexts(archive);
    add_header(archive, earlier_calls);
}

bool selprof_add_to_archive(struct archive *archive, void *profile, uint32_t size)
{
    /* The archive's records are the source's, with a few attachments more. */
    if (size < sizeof(struct selprof_header) || !make_space(archive, 2 * (uint64_t)size))
        return false;
    struct source *source = &archive->source;
    selprof_free_table(&source->places);
    source->bytes = profile;
    source->size = size;
    source->allowance = READS_OF_EACH_BYTE * (uint64_t)size;
    selprof_copy(&source->header, profile, sizeof source->header);
    for (int index = 0; index < ARCHIVED_THREADS; index++)
        source->has_taken_thread[index] = false;
    if (__builtin_setjmp(archive->escape))
        return false;
    add_source(archive);
    return true;
}

bool selprof_list_absorbed(struct archive *archive, const uint64_t *keys, uint32_t count)
{
    if (!make_space(archive, (count + 1) * sizeof *keys))
        return false;
    struct selprof_absorbed *list =
        selprof_new_record(archive, sizeof *list + count * sizeof *keys, NULL, 0);
    list->count = count;
    selprof_copy(list + 1, keys, count * sizeof *keys);
    archive->start->header.absorbed = offset_in(archive, list);
    return true;
}

void selprof_free_archive(struct archive *archive)
{
    if (archive->start)
        port_free_private_memory(archive->start, archive->capacity);
    selprof_free_table(&archive->records);
    selprof_free_table(&archive->source.places);
    archive->start = NULL;
    archive->capacity = archive->thread_count = archive->calls = 0;
}
