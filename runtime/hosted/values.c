#include "runtime/hosted/values.h"

#include "runtime/hosted/attachments.h"
#include "runtime/hosted/histograms.h"
#include "runtime/hosted/index.h"
#include "runtime/hosted/paths.h"

#define INLINE static inline __attribute__((always_inline))

enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };

/* A function's values and their labels. All threads share it, so that a value which has a row has
 * all of its calls there. It grows under the lock, and is read without. */
struct dictionary {
    uint64_t function;
    uint64_t count;
    uint16_t slots[SLOTS];         /* a hash table of labels */
    uint64_t keys[SELPROF_LABELS]; /* a number, or the hash of a string */
    selprof_offset texts[SELPROF_LABELS];
};

struct value {
    struct selprof_value recorded;
    uint64_t open; /* its calls that have not ended; not counted for a result */
    selprof_offset rows[SELPROF_ROWS];
};

struct observation {
    uint64_t key, number;
    const char *text;
    unsigned flags;
};

/* The slot that has the key's label, or is free for it. */
INLINE uint16_t *find_slot(struct dictionary *dictionary, uint64_t key, unsigned *label)
{
    for (uint64_t index = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);; index++) {
        uint16_t *slot = &dictionary->slots[index % SLOTS];
        *label = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
        if (!*label || dictionary->keys[*label] == key)
            return slot;
    }
}

/* 0 if the value is new, and there is a label left for it. */
INLINE unsigned find_label(struct dictionary *dictionary, const struct observation *seen)
{
    if (seen->flags & SELPROF_VALUE_IS_NULL)
        return SELPROF_LABEL_NULL;
    bool is_full = __atomic_load_n(&dictionary->count, __ATOMIC_ACQUIRE) >= SELPROF_MAX_VALUES;
    unsigned label;
    find_slot(dictionary, seen->key, &label);
    return !label && is_full ? SELPROF_LABEL_OTHER : label;
}

static unsigned add_label(struct dictionary *dictionary, const struct observation *seen,
                          struct chunk *chunk)
{
    unsigned label = SELPROF_LABEL_FIRST_VALUE + dictionary->count, unused;
    if (seen->text) {
        char *copy = selprof_allocate_in(chunk, seen->number + 1);
        if (!copy)
            return 0;
        for (uint64_t index = 0; index < seen->number; index++)
            copy[index] = seen->text[index];
        dictionary->texts[label] = offset_of(copy);
    }
    dictionary->keys[label] = seen->key;
    __atomic_store_n(find_slot(dictionary, seen->key, &unused), label, __ATOMIC_RELEASE);
    __atomic_store_n(&dictionary->count, dictionary->count + 1, __ATOMIC_RELEASE);
    return label;
}

static bool is_of_function(const void *dictionary, const void *function)
{
    return ((const struct dictionary *)dictionary)->function == *(const uint64_t *)function;
}

static bool make_tables(struct histogram *histogram, struct chunk *chunk)
{
    uint64_t function = histogram->recorded.function;
    uint32_t hash = index_hash(INDEX_DICTIONARY, function);
    struct dictionary *dictionary =
        index_find(profile_state->nests, hash, is_of_function, &function);
    if (!dictionary && (dictionary = selprof_allocate(sizeof *dictionary))) {
        dictionary->function = function;
        selprof_index_add(&profile_state->nests, chunk, hash, dictionary);
    }
    struct selprof_attachment *table =
        selprof_allocate_in(chunk, sizeof *table + SELPROF_LABELS * sizeof(selprof_offset));
    if (!dictionary || !table)
        return false;
    histogram->dictionary = offset_of(dictionary);
    signal_fence();
    histogram->values =
        add_attachment(&histogram->recorded.attachments, table, SELPROF_ATTACHED_VALUES);
    return true;
}

static selprof_offset *link_to_value(const struct histogram *histogram, unsigned label)
{
    return (selprof_offset *)at(histogram->values) + label;
}

/* With the lock held. Gives the label; 0 without space. */
static unsigned make_value(struct histogram *histogram, const struct observation *seen,
                           struct chunk *chunk)
{
    if (!histogram->values && !make_tables(histogram, chunk))
        return 0;
    struct dictionary *dictionary = at(histogram->dictionary);
    unsigned label = find_label(dictionary, seen);
    if (!label && !(label = add_label(dictionary, seen, chunk)))
        return 0;
    if (*link_to_value(histogram, label))
        return label;
    struct value *value = selprof_allocate_in(chunk, sizeof *value);
    if (!value)
        return 0;
    if (label >= SELPROF_LABEL_FIRST_VALUE)
        value->recorded.number = seen->number;
    value->recorded.text = dictionary->texts[label];
    value->recorded.rows = offset_of(value->rows);
    value->recorded.shortest = UINT64_MAX;
    publish(link_to_value(histogram, label), value);
    return label;
}

/* Making a record takes microseconds. Where the call has done nothing yet, it begins anew. */
static void leave_out_setup(struct context *context, uint64_t since, unsigned flags)
{
    struct selprof_frame *frame = top_frame(context);
    const struct selprof_node *node = current_node(context);
    bool restarts = !(flags & SELPROF_VALUE_IS_RESULT) && !frame->callees;
    selprof_note_setup(restarts ? selprof_parent_node(node) : node, since);
    if (restarts)
        frame->start = port_clock();
}

static __attribute__((noinline, cold)) unsigned
label_slowly(struct context *context, struct histogram *histogram, struct observation seen)
{
    if (!has_space_for_paths())
        return 0;
    uint64_t since = port_clock();
    port_lock();
    unsigned label = make_value(histogram, &seen, &context->chunk);
    port_unlock();
    leave_out_setup(context, since, seen.flags);
    return label;
}

/* The path of the call that makes this one. NULL if it has no frame, for lack of space. */
INLINE struct path *calling_path(const struct context *context)
{
    const struct selprof_node *node = current_node(context);
    if (context == &selprof_no_context || is_sink(node) || !context->recorded.depth ||
        top_frame(context)->node != offset_of(node) || is_inherited(top_frame(context)))
        return NULL;
    return at(node->path);
}

INLINE void note(struct observation seen)
{
    struct context *context = running_context;
    const struct path *path = calling_path(context);
    if (!path || top_frame(context)->label)
        return;
    struct histogram *histogram = histogram_of(path);
    unsigned label = histogram->values ? find_label(at(histogram->dictionary), &seen) : 0;
    if ((!label || !*link_to_value(histogram, label)) &&
        !(label = label_slowly(context, histogram, seen)))
        return;
    struct value *value = at(*link_to_value(histogram, label));
    port_add(&value->recorded.calls, 1);
    if (!(seen.flags & SELPROF_VALUE_IS_RESULT))
        port_add(&value->open, 1);
    selprof_offset frames;
    do { /* again if a handler has moved the frames */
        frames = context->recorded.frames;
        signal_fence();
        *tag_of(top_frame(context)) |= (uint64_t)label << TAG_LABEL_SHIFT;
        signal_fence();
    } while (frames != context->recorded.frames);
}

void SELPROF_SYMBOL(note_number)(uint64_t number, unsigned flags)
{
    note((struct observation){number, number, NULL, flags});
}

void SELPROF_SYMBOL(note_text)(const char *text, uint64_t size, unsigned flags)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325), length = 0; /* FNV-1a */
    for (; text && length < size && length < SELPROF_MAX_TEXT && text[length]; length++)
        hash = (hash ^ (unsigned char)text[length]) * UINT64_C(0x100000001b3);
    bool is_cut = length == SELPROF_MAX_TEXT && length < size && text[length];
    note((struct observation){hash + is_cut, length + is_cut, text,
                              text ? flags : flags | SELPROF_VALUE_IS_NULL});
}

void SELPROF_SYMBOL(add_to_sum)(int64_t amount, unsigned index, unsigned flags)
{
    struct context *context = running_context;
    struct path *path = calling_path(context);
    if (!path)
        return;
    unsigned label = top_frame(context)->label;
    selprof_offset value = label ? *link_to_value(histogram_of(path), label) : 0;
    if (value)
        port_add((uint64_t *)&((struct selprof_value *)at(value))->sums[index], amount);
    if (flags & SELPROF_VALUE_SKIPS_PATH)
        return;
    uint64_t *sums = attached(path, SELPROF_ATTACHED_SUMS);
    if (!sums &&
        (sums = selprof_attach(path, SELPROF_ATTACHED_SUMS, SELPROF_MAX_SUMS * sizeof *sums)) &&
        !(flags & SELPROF_VALUE_IS_RESULT) && !top_frame(context)->callees)
        top_frame(context)->start = port_clock();
    if (sums)
        port_add(&sums[index], amount);
}

void selprof_end_value(const struct path *path, unsigned label, bool is_outermost,
                       const struct call *call, bool is_complete)
{
    /* A fork from a signal handler leaves the interrupted call no record. */
    const struct histogram *histogram = histogram_of(path);
    selprof_offset offset = histogram->values ? *link_to_value(histogram, label) : 0;
    if (!offset)
        return;
    struct value *value = at(offset);
    struct selprof_value *recorded = &value->recorded;
    uint64_t open = value->open;
    if (open)
        port_add(&value->open, -1);
    if (open ? open == 1 : is_outermost)
        port_add(&recorded->total, call->ticks);
    port_add(&recorded->self, call->self);
    if (!is_complete)
        return;
    port_add(&recorded->finished, 1);
    port_add(&recorded->durations, call->ticks);
    widen(&recorded->longest, call->ticks, false);
    widen(&recorded->shortest, call->ticks, true);
    unsigned bucket = selprof_bucket(call->ticks);
    selprof_offset *link = &value->rows[bucket / SELPROF_ROW_BUCKETS];
    uint64_t *row = *link ? at(*link)
                    : has_space_for_histograms()
                        ? selprof_make_once(path, link, SELPROF_ROW_BUCKETS * sizeof *row, NULL, 0)
                        : NULL;
    if (row)
        port_add(&row[bucket % SELPROF_ROW_BUCKETS], 1);
    else
        recorded->rows = 0; /* without this call its percentiles would be wrong */
}
