#include "cli/import/brackets.h"

#include <fnmatch.h>

#include "cli/import/translation.h"

struct bracket_class {
    size_t position;
    unsigned count;
    char members['~' - ' ' + 1];
};

static bool is_negated(const char *open)
{
    return open[1] == '!' || open[1] == '^';
}

/* The closing bracket, or NULL. One that comes first is a member. */
static const char *class_end(const char *open)
{
    const char *next = open + 1 + is_negated(open);
    for (next += *next == ']'; *next && *next != ']'; next++) {
        if (*next == '\\' && next[1]) {
            next++;
        } else if (starts_with(next, "[:")) {
            const char *name_end = next + 2 + word_length(next + 2);
            if (starts_with(name_end, ":]"))
                next = name_end + 1;
        }
    }
    return *next ? next : NULL;
}

static void add_class(Brackets *brackets, const char *open, const char *close, bool in_name)
{
    g_autofree char *text = g_strndup(open, close + 1 - open);
    struct bracket_class class = {.position = brackets->glob->len};
    for (char member[2] = " "; *member <= '~'; ++*member)
        if ((!in_name || !is_negated(open) || is_word_character(*member)) &&
            fnmatch(text, member, 0) == 0)
            class.members[class.count++] = *member;

    brackets->work += strlen(text) * sizeof class.members;
    g_string_append_c(brackets->glob, GLOB_ANY_ONE);
    if (!g_str_is_ascii(text) || brackets->choices * class.count > BRACKETS_MAX_CHOICES) {
        brackets->widened = true;
    } else {
        brackets->choices *= class.count;
        g_array_append_val(brackets->classes, class);
    }
}

Brackets brackets_read(const char *pattern, bool in_name)
{
    Brackets brackets = {.glob = g_string_new(NULL),
                         .classes = g_array_new(FALSE, FALSE, sizeof(struct bracket_class)),
                         .choices = 1};
    bool may_close = true; /* spares a search from each of many open brackets */
    for (const char *next = pattern; *next; next++) {
        const char *close = NULL;
        if (*next == '[' && may_close) {
            close = class_end(next);
            may_close = close;
        }
        if (close) {
            add_class(&brackets, next, close, in_name);
            next = close;
        } else if (*next == '*' || *next == '?') {
            translation_append(brackets.glob, *next == '*' ? GLOB_ANY_RUN : GLOB_ANY_ONE);
        } else {
            next += *next == '\\' && next[1];
            translation_append(brackets.glob, *next);
        }
    }
    return brackets;
}

const char *brackets_choose(Brackets *brackets, unsigned choice)
{
    for (guint index = brackets->classes->len; index--;) {
        const struct bracket_class *class =
            &g_array_index(brackets->classes, struct bracket_class, index);
        brackets->glob->str[class->position] = class->members[choice % class->count];
        choice /= class->count;
    }
    return brackets->glob->str;
}

void brackets_clear(Brackets *brackets)
{
    g_string_free(brackets->glob, TRUE);
    g_array_unref(brackets->classes);
}
