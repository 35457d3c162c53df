#include "selection/match/match.h"

#include "selection/names/canonical.h"
#include "selection/names/symbol.h"

/* The subjects are made when a rule first needs them: their texts are NULL until then. */
struct matcher {
    struct index_search search;
    const struct rule *rules;
    const struct selection_function *function;
    bool *matched;
    uint32_t last_match;
    struct canonical_name canonical;
    struct glob_subject symbol, file, spelled_file, mapped_file;
};

static struct canonical_name *canonical_name(struct matcher *matcher)
{
    if (!matcher->canonical.name.text)
        canonical_name_init(&matcher->canonical, matcher->function->name,
                            matcher->function->optional_scopes);
    return &matcher->canonical;
}

static bool text_matches(const char *glob, struct glob_subject *subject, const char *text)
{
    if (!text)
        return false;
    if (!subject->text)
        glob_subject_init(subject, (struct slice){text, strlen(text)});
    return glob_matches(glob, subject, false);
}

static bool name_matches(struct matcher *matcher, const struct pattern *pattern)
{
    if (pattern->name[0] == GLOB_ANY_RUN && !pattern->name[1] && !pattern->parameters)
        return true;
    struct canonical_name *canonical = canonical_name(matcher);
    if (!glob_matches(pattern->name, &canonical->name, matcher->function->fortran))
        return false;
    /* Without a list in its name, a function has no overloads to choose from. */
    if (!pattern->parameters || !canonical->parameters.text)
        return true;
    return (!pattern->qualifiers || pattern->qualifiers == canonical->qualifiers) &&
           glob_matches(pattern->parameters, &canonical->parameters, false);
}

/* Only a glob that is plainly mangled is tried on symbols: "_*" must not select all of C++. */
static bool symbol_matches(struct matcher *matcher, const struct rule *rule)
{
    const struct selection_function *function = matcher->function;
    const char *glob = rule->pattern.name;
    if (!function->symbol || rule->pattern.parameters)
        return false;
    struct slice symbol = symbol_without_suffix(function->symbol);
    if (rule->shown.has_wildcard)
        return symbol_is_mangled(glob) && text_matches(glob, &matcher->symbol, symbol.start);
    return symbol_is_variant(glob, symbol, function->name);
}

static bool rule_matches(struct matcher *matcher, const struct rule *rule)
{
    const struct selection_function *function = matcher->function;
    if (function->in_system_header && !rule_reaches_system_headers(rule))
        return false;
    if (function->implicit && rule->shown.has_wildcard && !rule->shown.excludes)
        return false;
    if (rule->file_glob && !text_matches(rule->file_glob, &matcher->file, function->file) &&
        !text_matches(rule->file_glob, &matcher->spelled_file, function->spelled_file) &&
        !text_matches(rule->file_glob, &matcher->mapped_file, function->mapped_file))
        return false;
    return name_matches(matcher, &rule->pattern) || symbol_matches(matcher, rule);
}

static void try_rule(struct index_search *search, uint32_t number)
{
    struct matcher *matcher = (struct matcher *)search;
    if (!rule_matches(matcher, &matcher->rules[number - 1]))
        return;
    if (number > matcher->last_match)
        matcher->last_match = number;
    if (matcher->matched)
        matcher->matched[number - 1] = true;
    else
        search->best_rule = number;
}

static uint32_t match_name(const struct rule *rules, const struct rule_index *index,
                           const struct selection_function *function, bool *matched)
{
    struct matcher matcher = {.search = {.index = index, .visit = try_rule},
                              .rules = rules,
                              .function = function,
                              .matched = matched};
    struct index_search *search = &matcher.search;
    index_search_keyless(search);
    if (function->file)
        index_search_words(search, INDEX_FILE, function->file);
    if (function->spelled_file)
        index_search_words(search, INDEX_FILE, function->spelled_file);
    if (function->mapped_file)
        index_search_words(search, INDEX_FILE, function->mapped_file);
    if (index->fields[INDEX_NAME].last_rule > search->best_rule) {
        index_search_words(search, INDEX_NAME, canonical_name(&matcher)->name.text);
        if (function->symbol)
            index_search_words(search, INDEX_NAME, function->symbol);
    }

    canonical_name_free(&matcher.canonical);
    glob_subject_free(&matcher.symbol);
    glob_subject_free(&matcher.file);
    glob_subject_free(&matcher.spelled_file);
    glob_subject_free(&matcher.mapped_file);
    return matcher.last_match;
}

uint32_t match_rules(const struct rule *rules, const struct rule_index *index,
                     const struct selection_function *function, bool *matched)
{
    uint32_t by_name = match_name(rules, index, function, matched);
    if (!function->scoped_name)
        return by_name;
    struct selection_function scoped = *function;
    scoped.name = function->scoped_name;
    uint32_t by_scoped_name = match_name(rules, index, &scoped, matched);
    return by_name > by_scoped_name ? by_name : by_scoped_name;
}
