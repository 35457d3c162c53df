/* Finding the few rules that can match a function.
 *
 * Whatever a rule matches must contain every literal word of its globs. So each rule is filed
 * under one such word, the one that the fewest rules share, and a function looks up the words
 * of its name and path. A word that touches a wildcard is filed as a fragment. */
#ifndef SELPROF_SELECTION_MATCH_INDEX_H
#define SELPROF_SELECTION_MATCH_INDEX_H

#include "selection/parse/rule.h"

#include <stdint.h>

enum index_field { INDEX_NAME, INDEX_FILE, INDEX_FIELDS };

/* Rules go by their numbers, which start at 1; 0 is none. A chain runs from later to earlier. */
struct index_link {
    uint32_t earlier;
    uint32_t hash;
    uint32_t chain_length;
};

struct rule_index {
    uint32_t *chains;
    uint32_t mask;
    struct index_link *links; /* by rule number */
    uint32_t keyless;         /* the chain of rules such as "*" */
    struct {
        uint32_t last_rule;
        uint64_t prefix_lengths, fragment_lengths; /* a bit for each length in use */
    } fields[INDEX_FIELDS];
};

/* A look-up calls `visit` for each candidate whose number is above `best_rule`, perhaps more than
 * once. `visit` may raise `best_rule`. */
struct index_search {
    const struct rule_index *index;
    void (*visit)(struct index_search *search, uint32_t number);
    uint32_t best_rule;
    uint32_t recent_hashes[32];
};

void rule_index_init(struct rule_index *index, const struct rule *rules, size_t count);
void rule_index_free(struct rule_index *index);

void index_search_keyless(struct index_search *search);
void index_search_words(struct index_search *search, enum index_field field, const char *text);

#endif
