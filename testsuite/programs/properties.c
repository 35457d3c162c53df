/* Seeded properties of the matcher. Prints each counterexample, and then how many cases it tried.
 *
 *     properties globs SEED
 *     properties names SEED FILE     each line of FILE is a symbol, a tab and its demangled name */
#include "selection/base/memory.h"
#include "selection/base/text.h"
#include "selection/names/name.h"
#include "selection/selection.h"
#include "testsuite/programs/random.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 400, RULES = 30, FUNCTIONS = 40, LONGEST_WORD = 7 };

static struct random generator;
static unsigned cases, counterexamples;

static void expect(bool holds, const char *property, const char *rule, const char *name)
{
    cases++;
    if (!holds && counterexamples++ < 20)
        printf("%s\n  rule: %s\n  name: %s\n", property, rule, name);
}

static struct selection *parse(const char *text)
{
    char *error;
    struct selection *selection = selection_parse("rules", text, strlen(text), &error);
    expect(selection, "the rule is accepted", text, error);
    free(error);
    return selection;
}

static void random_word(char *word, const char *alphabet)
{
    size_t length = 1 + random_below(&generator, LONGEST_WORD - 1);
    for (size_t i = 0; i < length; i++)
        word[i] = alphabet[random_below(&generator, strlen(alphabet))];
    word[length] = '\0';
}

/* On C names the C library's fnmatch() is an independent judge, and it has no index. */
static void compare_with_fnmatch(void)
{
    char globs[RULES][LONGEST_WORD], text[RULES * (LONGEST_WORD + 2)], *end = text;
    for (size_t i = 0; i < RULES; i++) {
        random_word(globs[i], "aabbA_*?");
        end += sprintf(end, "%s%s\n", random_below(&generator, 4) ? "" : "!", globs[i]);
    }
    struct selection *selection = parse(text);
    for (size_t tried = 0; selection && tried < FUNCTIONS; tried++) {
        char name[LONGEST_WORD];
        random_word(name, "aabbA_");
        struct selection_function function = {.name = name, .symbol = name};
        bool matched[RULES] = {0};
        selection_mark_matches(selection, &function, matched);
        const struct selection_rule *last = NULL;
        for (size_t i = 0; i < RULES; i++) {
            bool wanted = fnmatch(globs[i], name, 0) == 0;
            expect(matched[i] == wanted, "a glob matches as fnmatch() does", globs[i], name);
            if (wanted)
                last = selection_rule_at(selection, i);
        }
        expect(selection_match(selection, &function) == last, "the last match wins", text, name);
    }
    selection_free(selection);
}

/* The base name without template arguments, where it is a plain identifier; or NULL. */
static char *identifier_of(const char *short_name)
{
    char *base = name_base(short_name);
    const char *word = base + (*base == '~');
    char *identifier = is_identifier(word) ? selection_format("%s", word) : NULL;
    free(base);
    return identifier;
}

static unsigned byte_width(const char *text)
{
    return (unsigned)strlen(text);
}

/* Frees `rule`. */
static void expect_selects(char *rule, const struct selection_function *function,
                           const char *property)
{
    struct selection *selection = parse(rule);
    if (selection) {
        expect(selection_match(selection, function), property, rule, function->name);
    }
    selection_free(selection);
    free(rule);
}

/* Drops or doubles blanks wherever two words do not meet. */
static char *respaced(const char *name, const char *qualified)
{
    char *rule = selection_zeroed(2 * strlen(name) + 1, 1), *end = rule;
    const char *parameters = strstr(name, qualified) + strlen(qualified);
    for (const char *place = name; *place; place++) {
        bool free_blank = *place == ' ' && place > parameters &&
                          !(is_word_character(place[-1]) && is_word_character(place[1]));
        for (size_t copies = free_blank ? random_below(&generator, 3) : 1; copies; copies--)
            *end++ = *place;
    }
    return rule;
}

static char *with_wildcard_in(const char *qualified, const char *identifier)
{
    const char *start = strstr(qualified, identifier);
    if (strlen(start) != strlen(identifier))
        return selection_format("*%s*", identifier);
    start += random_below(&generator, strlen(identifier));
    return selection_format("%.*s*%s", (int)(start - qualified), qualified,
                            start + random_below(&generator, strlen(start) + 1));
}

static void try_name(const char *symbol, const char *name)
{
    struct selection_function function = {.name = name, .symbol = symbol};
    char *qualified = name_qualified(name), *short_name = name_short(name);
    char *identifier = identifier_of(short_name), *scope = name_scope(name);
    expect_selects(selection_format("%s", name), &function,
                   "a name copied from a report selects its function");
    expect_selects(selection_format("\"%s [clone .isra.0]\"  count  # hot", name), &function,
                   "quotes, a clone's note, an option and a comment change nothing");
    expect_selects(selection_format("%s.cold", symbol), &function, "a symbol selects its function");
    expect_selects(respaced(name, qualified), &function, "spacing does not matter");
    expect_selects(name_fitted(name, 20 + random_below(&generator, 200), byte_width), &function,
                   "a name that was fitted into a column selects its function");
    if (*scope)
        expect_selects(selection_format("%s::*", scope), &function, "its scope selects a function");
    if (identifier) {
        expect_selects(selection_format("%s", short_name), &function,
                       "the short name selects every instance");
        expect_selects(selection_format("%s", qualified), &function,
                       "the qualified name selects every overload");
        expect_selects(with_wildcard_in(qualified, identifier), &function,
                       "a wildcard stands for any part of an identifier");
    }

    char *other = selection_format("other::%s(struct unrelated*)", qualified);
    struct selection *selection = parse(name);
    expect(selection && !selection_match(selection, &(struct selection_function){.name = other}),
           "a copied name selects no unrelated function", name, other);
    selection_free(selection);
    free(other);
    free(identifier);
    free(scope);
    free(short_name);
    free(qualified);
}

static void try_names(const char *path)
{
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t capacity = 0;
    while (file && getline(&line, &capacity, file) > 0) {
        const char *symbol = strtok(line, "\t");
        try_name(symbol, strtok(NULL, "\n"));
    }
    free(line);
    if (file)
        fclose(file);
}

int main(int count, char **arguments)
{
    if (count < 3)
        return 2;
    generator.state = strtoull(arguments[2], NULL, 10);
    if (count > 3)
        try_names(arguments[3]);
    else
        for (int round = 0; round < ROUNDS; round++)
            compare_with_fnmatch();
    printf("%u cases, %u counterexamples\n", cases, counterexamples);
    return 0;
}
