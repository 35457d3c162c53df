/* Another tool's file, reduced to what all of them share: a list of inclusions and exclusions of
 * names, and one on files. In each the last match wins, and a function is selected if both lists
 * include it. */
#ifndef SELPROF_CLI_IMPORT_FILTER_H
#define SELPROF_CLI_IMPORT_FILTER_H

#include "cli/base/failure.h"
#include "cli/import/translation.h"
#include "selection/parse/foreign.h"

struct filter_entry {
    const char *glob; /* in a selection's syntax; "*" alone matches all */
    unsigned line;
    bool excludes;
};

/* The functions whose loops are wanted. A glob of "*" stands for all that the lists include. */
struct filter_loops {
    const char *name, *file;
};

typedef struct filter {
    const char *path;
    enum foreign_tool tool;
    GArray *names, *files; /* of struct filter_entry */
    GArray *loops;         /* of struct filter_loops */
    GStringChunk *globs;
    GString *remarks; /* whole comment lines */
    unsigned remark_count;
    unsigned line; /* the one being read */
    size_t spent_entries, spent_bytes;
} Filter;

Filter *filter_new(const char *path);
void filter_free(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)

/* Counts the line at *cursor and returns it without its outer blanks; moves *cursor to the next
 * one, or to NULL after the last. */
char *filter_take_line(Filter *filter, char **cursor);

/* `kind` is of enum foreign_block_kind. */
void filter_add(Filter *filter, unsigned kind, const char *glob);

/* Records the translation's remark, if it has one, about the text `source` of the current line. */
void filter_remark(Filter *filter, unsigned kind, const char *source,
                   const struct translation *translation);

/* Adds the translation unless it is left out, and records its remark. */
void filter_adopt(Filter *filter, unsigned kind, const char *source,
                  const struct translation *translation);

/* Counts one more glob of this many bytes. Fails once there is more than a selection can hold. */
bool filter_spend(Filter *filter, size_t bytes, GError **error);

/* As fail(), with the file and the current line before the message. */
bool filter_fail(const Filter *filter, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Keeps *open, the block that the reader is in, up to date with the word at `text`. Sets *taken if
 * that begins or ends a block, and fails if it does so out of turn. */
bool filter_follow_blocks(const Filter *filter, const char *text, const struct foreign_block **open,
                          bool *taken, GError **error);

#endif
