#include "runtime/hosted/values.h"

#include "runtime/hosted/attachments.h"
#include "runtime/hosted/histograms.h"
#include "runtime/hosted/index.h"
#include "runtime/hosted/open_values.h"
#include "runtime/hosted/paths.h"

#define INLINE static inline __attribute__((always_inline))

enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS, RECENT_BITS = 8 };

/* A function's values and their labels. All threads share it, so that a value which has a row has
 * all of its calls there. It grows under the lock, and is read without. */
struct dictionary {
    uint64_t function;
    uint64_t count;
    uint16_t slots[SLOTS];         /* a hash table of labels */
    uint64_t keys[SELPROF_LABELS]; /* a number, or the hash of a string */
    selprof_offset texts[SELPROF_LABELS];
};

struct observation {
    uint64_t key, number;
    const char *text;
    unsigned flags;
};

INLINE uint64_t hash_of(uint64_t key, unsigned bits)
{
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

/* Behind a histogram's table of values lies a cache of them, by their keys. */
INLINE selprof_offset *link_to_recent(uintptr_t base, const struct histogram *histogram,
                                      uint64_t key)
{
    return (selprof_offset *)at_from(base, histogram->values) + SELPROF_LABELS +
           hash_of(key, RECENT_BITS);
}

/* The slot that has the key's label, or is free for it. */
INLINE uint16_t *find_slot(struct dictionary *dictionary, uint64_t key, unsigned *label)
{
    for (uint64_t index = hash_of(key, SLOT_BITS);; index++) {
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
    struct selprof_attachment *table = selprof_allocate_in(
        chunk, sizeof *table + (SELPROF_LABELS + (1 << RECENT_BITS)) * sizeof(selprof_offset));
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
    if (label == SELPROF_LABEL_OTHER) {
        struct open_value *open = selprof_allocate_in(chunk, SELPROF_SLOWEST * sizeof *open);
        histogram->open_values = open ? offset_of(open) : 0;
    }
    value->key = seen->key;
    value->tag = frame_tag(0, true, true) + ((uint64_t)label << TAG_LABEL_SHIFT);
    value->is_result = seen->flags & SELPROF_VALUE_IS_RESULT;
    value->recorded.text = dictionary->texts[label];
    value->recorded.rows = offset_of(value->rows);
    value->recorded.pending_bucket = offset_of(&running_context->no_bucket);
    value->recorded.shortest = UINT64_MAX;
    publish(link_to_value(histogram, label), value);
    return label;
}

static __attribute__((noinline, cold)) unsigned
label_slowly(struct context *context, struct histogram *histogram, struct observation seen)
{
    if (!has_space_for_paths())
        return 0;
    uint64_t begun = begin_setup();
    port_lock();
    unsigned label = make_value(histogram, &seen, &context->chunk);
    port_unlock();
    selprof_end_setup(current_node(context), begun);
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

static __attribute__((noinline)) void set_label(struct context *context, unsigned label)
{
    selprof_offset frames;
    do { /* again if a handler has moved the frames */
        frames = context->recorded.frames;
        signal_fence();
        *tag_of(top_frame(context)) |= (uint64_t)label << TAG_LABEL_SHIFT;
        signal_fence();
    } while (frames != context->recorded.frames);
}

static __attribute__((noinline)) void note_slowly(uint64_t key, unsigned flags, uint64_t number,
                                                  const char *text)
{
    const struct observation seen = {key, number, text, flags};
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
    if (label >= SELPROF_LABEL_FIRST_VALUE)
        *link_to_recent(base_of(context), histogram, key) = offset_of(value);
    else if (label == SELPROF_LABEL_OTHER)
        selprof_hold_value(context, histogram, number, text);
    set_label(context, label);
}

/* The fast path is for an outermost call with a value that is in the cache. */
INLINE void note(uint64_t key, unsigned flags, uint64_t number, const char *text)
{
    if (__builtin_expect(selprof_fast_path_is_safe && !(flags & SELPROF_VALUE_IS_NULL), 1)) {
        struct context *context = running_context;
        uintptr_t base = base_of(context);
        const struct selprof_node *node = current_node(context);
        selprof_offset frames = context->recorded.frames;
        struct selprof_frame *frame =
            (struct selprof_frame *)at_from(base, frames) + context->recorded.depth - 1;
        uint64_t tag = offset_from(base, node);
        if (__builtin_expect(*tag_of(frame) - tag == frame_tag(0, true, true), 1)) {
            const struct histogram *histogram =
                at_from(base, ((const struct path *)at_from(base, node->path))->histogram);
            selprof_offset recent = histogram->values ? *link_to_recent(base, histogram, key) : 0;
            struct value *value = at_from(base, recent);
            if (__builtin_expect(recent && value->key == key, 1)) {
                port_add(&value->recorded.calls, 1);
                *tag_of(frame) = tag + value->tag;
                signal_fence();
                if (__builtin_expect(frames != context->recorded.frames, 0))
                    set_label(context, value->tag >> TAG_LABEL_SHIFT);
                return;
            }
        }
    }
    note_slowly(key, flags, number, text);
}

void SELPROF_SYMBOL(note_number)(uint64_t number, unsigned flags)
{
    note(number, flags, number, NULL);
}

void SELPROF_SYMBOL(note_text)(const char *text, uint64_t size, unsigned flags)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325), length = 0; /* FNV-1a */
    for (; text && length < size && length < SELPROF_MAX_TEXT && text[length]; length++)
        hash = (hash ^ (unsigned char)text[length]) * UINT64_C(0x100000001b3);
    bool is_cut = length == SELPROF_MAX_TEXT && length < size && text[length];
    note(hash + is_cut, text ? flags : flags | SELPROF_VALUE_IS_NULL, length + is_cut, text);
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
    if (!sums)
        sums = selprof_attach(path, SELPROF_ATTACHED_SUMS, SELPROF_MAX_SUMS * sizeof *sums);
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
    bool is_alone = is_outermost || (!value->is_result && recorded->calls - recorded->ended == 1);
    port_add(&recorded->ended, 1);
    port_add(&recorded->total, is_alone ? call->ticks : 0);
    port_add(&recorded->self, call->self);
    port_add((uint64_t *)&recorded->excess, (is_complete - is_alone) * call->ticks);
    if (!is_complete) {
        port_add(&recorded->incomplete, 1);
        return;
    }
    widen(&recorded->longest, call->ticks, false);
    widen(&recorded->shortest, call->ticks, true);
    unsigned bucket = selprof_bucket(call->ticks);
    selprof_offset *link = &value->rows[bucket / SELPROF_ROW_BUCKETS];
    uint64_t *row = *link ? at(*link)
                    : has_space_for_histograms()
                        ? selprof_make_once(path, link, SELPROF_ROW_BUCKETS * sizeof *row, NULL, 0)
                        : NULL;
    if (!row) {
        recorded->rows = 0; /* without this call its percentiles would be wrong */
        return;
    }
    /* The previous call is counted now, for the reason given in probes.c. */
    port_add(at(recorded->pending_bucket), 1);
    recorded->pending_bucket = offset_of(&row[bucket % SELPROF_ROW_BUCKETS]);
}
