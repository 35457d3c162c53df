#include "selection/names/symbol.h"

#include <stdlib.h>

/* The last ones are the targets of function multiversioning. */
static const char *const clone_kinds[] = {
    "isra",  "part",    "cold",     "constprop", "lto_priv", "localalias", "_omp_fn", "simdclone",
    "actor", "destroy", "resolver", "ifunc",     "default",  "arch_",      "avx",     "sse",
    "ssse",  "fma",     "bmi",      "popcnt",    "mmx",      "aes",        "_M",
};

bool symbol_is_clone_suffix(const char *text)
{
    if (*text++ != '.')
        return false;
    for (const char *rest = text; *rest; rest++)
        if (!is_word_character(*rest) && *rest != '.')
            return false;
    for (size_t i = 0; i < COUNT_OF(clone_kinds); i++)
        if (starts_with(text, clone_kinds[i]))
            return true;
    return is_digit(*text);
}

/* GCC's own names for unnamed types and for coroutines' frames hold a dot. */
static bool is_within_identifier(const char *dot)
{
    return starts_with(dot, "._anon_") || starts_with(dot, ".Frame") || starts_with(dot, ".frame");
}

struct slice symbol_without_suffix(const char *symbol)
{
    symbol += *symbol == '*';
    const char *end = symbol_is_fortran(symbol) ? strstr(symbol, SYMBOL_MODULE_INFIX) : symbol;
    end += strcspn(end, ".@");
    while (is_within_identifier(end))
        end += 1 + strcspn(end + 1, ".@");
    return (struct slice){symbol, (size_t)(end - symbol)};
}

/* The identifier that follows its length at `digits`; empty if the symbol ends too soon. */
static struct slice symbol_identifier_at(const char *digits)
{
    char *start;
    size_t length = strtoul(digits, &start, 10);
    return (struct slice){start, strnlen(start, length) == length ? length : 0};
}

static bool has_word(const char *name, struct slice word)
{
    while (*name) {
        size_t length = word_length(name);
        if (length == word.length && memcmp(name, word.start, length) == 0)
            return true;
        name += length ? length : 1;
    }
    return false;
}

/* A class may be called C1 too. The demangled name tells which parts of the symbol are identifiers.
 */
static bool lies_in_identifier(const char *position, struct slice symbol, const char *name)
{
    for (const char *digits = symbol.start; digits < position; digits++) {
        if (!is_digit(*digits))
            continue;
        struct slice identifier = symbol_identifier_at(digits);
        if (!identifier.length || !has_word(name, identifier))
            continue;
        if (position < identifier.start + identifier.length)
            return true;
        digits = identifier.start + identifier.length - 1;
    }
    return false;
}

static bool is_variant_digit(const char *position)
{
    if (!symbol_may_vary_at(position) || *position > '5')
        return false;
    bool inherited = position[-1] == 'I';
    return inherited ? position[-2] == 'C'
                     : position[1] == 'E' || position[1] == 'I' || position[1] == 'B';
}

bool symbol_is_variant(const char *wanted, struct slice symbol, const char *name)
{
    if (strlen(wanted) != symbol.length)
        return false;
    for (size_t i = 0; i < symbol.length; i++) {
        if (wanted[i] == symbol.start[i])
            continue;
        if (i < 2 || !symbol_is_mangled(wanted) || !is_variant_digit(wanted + i) ||
            !is_variant_digit(symbol.start + i) ||
            lies_in_identifier(symbol.start + i, symbol, name))
            return false;
    }
    return true;
}
