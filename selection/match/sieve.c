#include "selection/match/sieve.h"

#include "selection/base/glob.h"
#include "selection/match/hash.h"
#include "selection/names/symbol.h"

#include <stdlib.h>

/* The classes that a mangled symbol names by two letters. */
static const char *const abbreviated_classes[] = {"allocator", "basic_string", "basic_istream",
                                                  "basic_ostream", "basic_iostream"};

/* The hash's low bits pick a word, and its high bits two bits in that word. */
static uint64_t bits_of(uint32_t hash)
{
    return UINT64_C(1) << (hash >> 26) | UINT64_C(1) << (hash >> 20 & 63);
}

static void add(struct sieve *sieve, struct slice identifier)
{
    uint32_t hash = hash_finish(hash_state(identifier), 0);
    sieve->words[hash & sieve->mask] |= bits_of(hash);
}

/* Without a demangler, every number must pass for the length of an identifier. */
static void add_symbol(struct sieve *sieve, const char *symbol)
{
    for (const char *place = symbol; *place; place++)
        if (is_digit(*place))
            add(sieve, symbol_identifier_at(place));
    if (starts_with(symbol, "_ZNS"))
        for (size_t i = 0; i < COUNT_OF(abbreviated_classes); i++)
            add(sieve, (struct slice){abbreviated_classes[i], strlen(abbreviated_classes[i])});
}

/* The word before the template arguments, if any, that end the glob. */
static struct slice last_identifier(const char *glob)
{
    const char *end = glob + strlen(glob);
    for (size_t depth = 0; end > glob && (depth || end[-1] == '>'); end--)
        depth += (size_t)((end[-1] == '>') - (end[-1] == '<'));
    const char *start = end;
    while (start > glob && is_word_character(start[-1]))
        start--;
    return (struct slice){start, (size_t)(end - start)};
}

static void add_rule(struct sieve *sieve, const struct rule *rule)
{
    const char *glob = rule->pattern.name;
    struct slice identifier = last_identifier(glob);
    bool at_end = !identifier.start[identifier.length];
    bool known;
    if (rule->shown.has_wildcard)
        known = at_end && identifier.length && identifier.start > glob &&
                !is_wildcard(identifier.start[-1]);
    else /* Brackets that are operators can mislead the search, but only in template arguments. */
        known = at_end || !strpbrk(glob, "()-");

    if (known) {
        add(sieve, identifier);
        if (symbol_is_mangled(glob))
            add_symbol(sieve, glob);
    } else {
        sieve->passes_all = true;
        sieve->passes_all_in_system_headers |= rule_reaches_system_headers(rule);
    }
}

void sieve_init(struct sieve *sieve, const struct rule *rules, size_t count)
{
    *sieve = (struct sieve){.mask = hash_mask_for(count / 2)};
    sieve->words = selection_zeroed((size_t)sieve->mask + 1, sizeof *sieve->words);
    for (size_t i = 0; i < count; i++)
        if (!rules[i].shown.excludes)
            add_rule(sieve, &rules[i]);
}

void sieve_free(struct sieve *sieve)
{
    free(sieve->words);
}

bool sieve_passes(const struct sieve *sieve, const char *identifier, bool in_system_header)
{
    if (in_system_header ? sieve->passes_all_in_system_headers : sieve->passes_all)
        return true;
    uint32_t hash = hash_finish(hash_state((struct slice){identifier, strlen(identifier)}), 0);
    return (sieve->words[hash & sieve->mask] & bits_of(hash)) == bits_of(hash);
}
