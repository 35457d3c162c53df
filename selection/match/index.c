#include "selection/match/index.h"

#include "selection/base/glob.h"
#include "selection/names/symbol.h"

#include <stdlib.h>

enum key_kind { KEY_WORD, KEY_PREFIX, KEY_FRAGMENT, KEY_KINDS };
enum { LONGEST_FRAGMENT = 63 };

struct key {
    enum index_field field;
    enum key_kind kind;
    size_t length; /* 0 while there is no key */
    uint32_t hash;
    uint32_t chain_length;
};

/* The hash of a word grows a character at a time, and ignores case as Fortran does. */
static uint64_t hash_add(uint64_t state, char character)
{
    return state * 131 + ((unsigned char)character | 0x20);
}

static uint64_t hash_state(struct slice word)
{
    uint64_t state = 0;
    for (size_t i = 0; i < word.length; i++)
        state = hash_add(state, word.start[i]);
    return state;
}

/* Spreads the state over all bits. Equal states of different kinds give different hashes. */
static uint32_t hash_finish(uint64_t state, unsigned kind)
{
    state = (state * 8 + kind) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)(((state ^ state >> 29) * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

/* The mask of a table with a power of two of slots, at least `count`. */
static uint32_t hash_mask_for(size_t count)
{
    uint32_t size = 64;
    while (size < count)
        size *= 2;
    return size - 1;
}

static uint32_t key_hash(uint64_t state, enum index_field field, enum key_kind kind)
{
    return hash_finish(state, field * KEY_KINDS + kind) | 1U << 31;
}

/* All variants of a constructor's symbol get one hash. */
static uint32_t word_hash(struct slice word, enum index_field field)
{
    if (word.length < 2 || !symbol_is_mangled(word.start))
        return key_hash(hash_state(word), field, KEY_WORD);
    uint64_t state = 0;
    for (size_t i = 2; i < word.length; i++)
        if (!symbol_may_vary_at(word.start + i))
            state = hash_add(state, word.start[i]);
    return key_hash(state, field, KEY_WORD);
}

static struct key key_of(struct slice word, enum index_field field, bool after_wildcard)
{
    if (!after_wildcard && !is_wildcard(word.start[word.length]))
        return (struct key){field, KEY_WORD, word.length, word_hash(word, field), 0};
    enum key_kind kind = after_wildcard ? KEY_FRAGMENT : KEY_PREFIX;
    if (word.length > LONGEST_FRAGMENT)
        word.length = LONGEST_FRAGMENT;
    return (struct key){field, kind, word.length, key_hash(hash_state(word), field, kind), 0};
}

static void choose_key(const struct rule_index *index, struct key *best, enum index_field field,
                       const char *glob)
{
    for (const char *position = glob; *position;) {
        struct slice word = {position, word_length(position)};
        position += word.length ? word.length : 1;
        if (!word.length)
            continue;
        struct key key = key_of(word, field, word.start > glob && is_wildcard(word.start[-1]));
        key.chain_length = index->links[index->chains[key.hash & index->mask]].chain_length;
        if (!best->length || key.chain_length < best->chain_length ||
            (key.chain_length == best->chain_length && key.length > best->length))
            *best = key;
    }
}

static void add_rule(struct rule_index *index, const struct rule *rule, uint32_t number)
{
    struct key key = {0};
    choose_key(index, &key, INDEX_NAME, rule->pattern.name);
    if (rule->file_glob)
        choose_key(index, &key, INDEX_FILE, rule->file_glob);

    uint32_t *chain = key.length ? &index->chains[key.hash & index->mask] : &index->keyless;
    index->links[number] = (struct index_link){*chain, key.hash, key.chain_length + 1};
    *chain = number;
    if (key.length)
        index->fields[key.field].last_rule = number;
    if (key.kind == KEY_PREFIX)
        index->fields[key.field].prefix_lengths |= UINT64_C(1) << key.length;
    if (key.kind == KEY_FRAGMENT)
        index->fields[key.field].fragment_lengths |= UINT64_C(1) << key.length;
}

void rule_index_init(struct rule_index *index, const struct rule *rules, size_t count)
{
    *index = (struct rule_index){.mask = hash_mask_for(count)};
    index->chains = selection_zeroed((size_t)index->mask + 1, sizeof *index->chains);
    index->links = selection_zeroed(count + 1, sizeof *index->links);
    for (uint32_t i = 0; i < count; i++)
        add_rule(index, &rules[i], i + 1);
}

void rule_index_free(struct rule_index *index)
{
    free(index->chains);
    free(index->links);
}

static void visit_chain(struct index_search *search, uint32_t number, uint32_t hash)
{
    const struct index_link *links = search->index->links;
    for (; number > search->best_rule; number = links[number].earlier)
        if (links[number].hash == hash)
            search->visit(search, number);
}

static void look_up(struct index_search *search, uint32_t hash)
{
    /* A template's name repeats its words many times. No key's hash is 0. */
    uint32_t *recent = &search->recent_hashes[hash % COUNT_OF(search->recent_hashes)];
    if (*recent != hash)
        visit_chain(search, search->index->chains[hash & search->index->mask], hash);
    *recent = hash;
}

static void look_up_starts(struct index_search *search, struct slice word, enum index_field field,
                           enum key_kind kind, uint64_t lengths)
{
    uint64_t state = 0;
    for (size_t i = 0; i < word.length && (lengths >>= 1); i++) {
        state = hash_add(state, word.start[i]);
        if (lengths & 1)
            look_up(search, key_hash(state, field, kind));
    }
}

static void look_up_word(struct index_search *search, struct slice word, enum index_field field)
{
    uint64_t fragment_lengths = search->index->fields[field].fragment_lengths;
    look_up(search, word_hash(word, field));
    look_up_starts(search, word, field, KEY_PREFIX, search->index->fields[field].prefix_lengths);
    for (; fragment_lengths && word.length; word.start++, word.length--)
        look_up_starts(search, word, field, KEY_FRAGMENT, fragment_lengths);
}

void index_search_keyless(struct index_search *search)
{
    visit_chain(search, search->index->keyless, 0);
}

void index_search_words(struct index_search *search, enum index_field field, const char *text)
{
    while (*text && search->index->fields[field].last_rule > search->best_rule) {
        size_t length = word_length(text);
        if (length)
            look_up_word(search, (struct slice){text, length}, field);
        text += length ? length : 1;
    }
}
