/* What the writers of the page's JSON share. page/profile.js says how it is laid out. */
#ifndef SELPROF_CLI_FORMATS_HTML_WRITER_H
#define SELPROF_CLI_FORMATS_HTML_WRITER_H

#include "cli/formats/common/fields.h"
#include "cli/formats/terminal/cells.h"

#define TIME_KINDS (TIME_WAITING + 1)

struct writer {
    FILE *out;
    const struct view *view;       /* that the page opens on */
    struct view views[TIME_KINDS]; /* the same, by enum time_kind */
    unsigned kinds;                /* how many of them the run has */
    GPtrArray *functions;          /* struct function: the first has the number 1 */
    GHashTable *numbers;           /* struct function -> its number */
};

void writer_open(struct writer *writer, FILE *out, const struct view *view);
void writer_close(struct writer *writer);

/* By which the page knows the function. It gets one when it is first asked for. */
unsigned writer_number(struct writer *writer, struct function *function);

/* For the terminal's figures of the aggregate, in this kind of time. */
struct page writer_page(const struct writer *writer, const struct aggregate *aggregate,
                        enum time_kind kind);

/* Takes over the value. With no `<`, no name can end the element that holds the JSON. */
void writer_put_json(const struct writer *writer, const char *lead, json_t *value);

/* Within a JSON string. A figure needs no escapes, and has a digit after any `<`. */
void writer_put_figure(const struct writer *writer, char separator, struct figure figure);

/* As those, for each of the run's metrics. */
void writer_put_metrics(const struct writer *writer, const struct sums *sums);

/* A comma, and one string with the figures of an edge or a call path. It leaves out those of a
 * kind of time that is not in the set `kinds`, or that reads the same as wall time. */
void writer_put_outline(const struct writer *writer, const struct aggregate *aggregate,
                        const struct sums *sums, unsigned kinds);

#endif
