/* What the formats for people share: the heading, the footnotes, colour and fitting. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_PAGE_H
#define SELPROF_CLI_FORMATS_TERMINAL_PAGE_H

#include <stdio.h>

#include "cli/base/text.h"
#include "cli/formats/common/labels.h"
#include "cli/formats/common/view.h"

struct page {
    FILE *out;
    const struct view *view;
    const struct aggregate *aggregate;
    unsigned flags;    /* those shown so far, for the footnotes */
    bool shortened;    /* whether any name was shortened */
    bool shows_values; /* the lines are those of values, not of functions */
    int calls_width;   /* of the aggregate's largest count */
};

enum style { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_WARM, STYLE_HOT };

typedef void page_part(struct page *page);

/* Writes the heading, `summary` unless that is NULL, `body` for each aggregate, and the footnotes.
 */
void page_write(FILE *out, const struct view *view, page_part *summary, page_part *body);

struct footnote {
    enum flag flag;
    char sign;
    const char *text;
};

/* The last has no text. */
extern const struct footnote page_footnotes[];
const char *page_footnote_text(const struct footnote *footnote, const struct model *model);

/* What the probes took, and what to do if that is much. */
void page_write_overhead(FILE *out, const struct view *view);

/* What was read, and the notes. */
void page_write_ending(FILE *out, const struct view *view);

/* Only the model's notes and unmatched rules. */
void page_write_notes(FILE *out, const struct view *view);

/* Pads to the width: on the left, or on the right if it is negative. */
void page_put(const struct page *page, enum style style, int width, const char *text);

/* Prints any bytes safely, as a paragraph that fits the terminal. */
void page_paragraph(const struct page *page, enum style style, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The style for a time, by its share of the aggregate's. */
enum style page_heat(const struct page *page, double ns);

/* A time's share of the aggregate's, in the view's kind of time. */
struct figure page_share(const struct page *page, double ns);

/* The titles of the columns for these times. */
const char *page_total_title(enum time_kind time);
const char *page_self_title(enum time_kind time);

/* Whether the probes took so much time that the figures mislead. */
bool page_is_inflated(const struct model *model);

/* What to do about that: a sentence, with a blank before it. */
const char *page_advice_on_overhead(const struct model *model);

/* A time, with `~` if the flags say that it is sampled. */
struct figure page_time(struct page *page, unsigned flags, double ns);

/* The duration of one call. If that is mostly the cost of reading the clock, gives "<BOUND". */
struct figure page_length(struct page *page, unsigned flags, double ns);

/* With `>` if the count is a lower bound. */
struct figure page_calls(const struct sums *sums);

/* A sign for each of the flags but FLAG_SAMPLED that has a footnote. */
struct figure page_signs(struct page *page, unsigned flags);

/* It is printable, and the caller frees it. A width of 0 is no limit. */
char *page_name(struct page *page, struct function *function, unsigned width);

/* Says why an aggregate has nothing to show. */
void page_explain_nothing(const struct page *page);

#endif
