/* The source of a function that has parts: its lines, and the figures that stand beside them. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_LISTING_H
#define SELPROF_CLI_FORMATS_TERMINAL_LISTING_H

#include "cli/formats/terminal/page.h"

/* A line of the file; or, beneath one that has several parts, one of those. */
struct listing_line {
    unsigned number;       /* 0 for a part */
    const struct row *row; /* whose figures stand in the margin; may be NULL */
    char *text;            /* printable, without tabs; of a part, a pointer to the line above */
};

struct listing {
    char *obstacle; /* a sentence on why the text is missing; or NULL */
    GArray *lines;  /* struct listing_line */
};

struct listing_margin {
    struct figure entries, time, share;
};

/* The parts of an aggregate's functions, and the files that have been read. */
struct listings {
    GHashTable *parts, *files;
};

struct listings listings_open(const struct model *model, const struct aggregate *aggregate);
void listings_close(struct listings *listings);

/* Returns false for a function that has no parts, or did not run. */
bool listing_make(struct listing *listing, const struct listings *listings, const struct row *row);
void listing_clear(struct listing *listing);

/* `row` is `function` itself, or one of its parts. */
struct listing_margin listing_margin(struct page *page, const struct row *function,
                                     const struct row *row);

/* "{call@52} strlen". It is printable, and the caller frees it. */
char *listing_label(const struct function *part);

#endif
