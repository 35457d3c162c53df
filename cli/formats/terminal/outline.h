/* The indented lines of the tree and of the callers: four figures, then a function. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_OUTLINE_H
#define SELPROF_CLI_FORMATS_TERMINAL_OUTLINE_H

#include "cli/formats/terminal/page.h"

struct outline {
    struct page *page;
    GHashTable *labels; /* struct function -> its name and location, made once */
};

/* Writes the column titles. */
struct outline outline_begin(struct page *page);
void outline_end(struct outline *outline);

/* The columns left for the lead and the function; 0 for no limit. */
unsigned outline_label_width(const struct outline *outline);

/* `lead` is ASCII, and stands before the name. */
void outline_line(struct outline *outline, const struct sums *sums, const char *lead,
                  enum style style, struct function *function);

#endif
