#include "cli/commands/command.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/base/text.h"
#include "selection/base/spelling.h"

int command_choose(const char *what, const char *word, const char *const *choices, GError **error)
{
    for (int index = 0; choices[index]; index++)
        if (g_str_equal(word, choices[index]))
            return index;
    const char *nearest = spelling_nearest(word, choices);
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    if (nearest)
        fail(error, "unknown %s '%s'; did you mean '%s'?", what, word, nearest);
    else
        fail(error, "unknown %s '%s'; use one of: %s", what, word, list);
    return -1;
}

static struct selection *pass_on(struct selection *selection, char **message, GError **error)
{
    if (!selection) {
        fail(error, "%s", *message);
        free(*message);
    }
    return selection;
}

struct selection *command_read_selection(const char *path, GError **error)
{
    char *message;
    return pass_on(selection_read(path, &message), &message, error);
}

struct selection *command_parse_selection(const char *path, const char *text, GError **error)
{
    char *message;
    return pass_on(selection_parse(path, text, strlen(text), &message), &message, error);
}

void command_complain(const GError *error)
{
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        fprintf(stderr, "%s%s\n", line == lines ? "selprof: " : "", printable);
    }
}
