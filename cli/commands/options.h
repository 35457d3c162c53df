/* The values of options that several commands have. Each error names the option. */
#ifndef SELPROF_CLI_COMMANDS_OPTIONS_H
#define SELPROF_CLI_COMMANDS_OPTIONS_H

#include "cli/formats/formats.h"

#define OPTIONS_OUTPUT_HELP "Write to FILE; its extension implies the format"

/* Of `choices`, the one that --format names or that the extension of -o implies; else the first.
 * Either text may be NULL. Returns NULL on failure. */
const struct format *options_format(const struct format *const *choices, const char *name,
                                    const char *output, GError **error);

/* "a (default), b or c", which shell completion reads too. The caller frees it. */
char *options_format_help(const struct format *const *choices);

/* Sets the view's `top` and `sort`. Either text may be NULL. */
bool options_order(struct view *view, const char *top, const char *sort, GError **error);

#define OPTIONS_ONLY_HELP "Show only what this rule selects; may be repeated"

/* NULL if there are no rules, or on failure. */
struct selection *options_only(char **rules, GError **error);

/* --time, --under and --thread, which `report`, `top` and `diff` have alike. */
struct scope_options {
    char *time, **under_rules, **threads;
};

/* clang-format off */
#define OPTIONS_OF_SCOPE(options) \
    {"time", 0, 0, G_OPTION_ARG_FILENAME, &(options).time, \
     "The time to use: all of it, that on a processor, or the rest", "wall|running|waiting"}, \
    {"under", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(options).under_rules, \
     "Use only what runs beneath these functions; may be repeated", "PATTERN"}, \
    {"thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(options).threads, \
     "Use only the threads of this name or number; may be repeated", "GLOB"}
/* clang-format on */

/* Sets the view's kind of time and the request's scope. The caller frees `*under`. */
bool options_scope(const struct scope_options *options, struct view *view, struct request *request,
                   struct selection **under, GError **error);

/* "5%" or "5", as 0.05. */
bool options_percentage(const char *option, const char *text, double *share, GError **error);

/* "10s", "500ms", "2m" or "1h"; a bare number is seconds. */
bool options_duration(const char *option, const char *text, gint64 *microseconds, GError **error);

#define OPTIONS_OF_FIRMWARE                                                   \
    {                                                                         \
        "elf", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, options_elf, \
            "The firmware's ELF file, if its names are not in flash", "FILE"  \
    }

gboolean options_elf(const char *option, const char *path, void *unused, GError **error);

#endif
