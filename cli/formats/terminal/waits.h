/* The longest waits, which a first screen shows apart from the work. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_WAITS_H
#define SELPROF_CLI_FORMATS_TERMINAL_WAITS_H

#include "cli/formats/terminal/page.h"

/* The blank line, the heading and the titles. */
#define WAITS_HEAD_LINES 3

/* The rows that themselves waited longest. There are none unless the view is a first screen that
 * was free to choose its kind of time. */
GPtrArray *waits_find(const struct view *view, const struct aggregate *aggregate, unsigned most);

/* Writes nothing if there are none. */
void waits_write(struct page *page, const GPtrArray *waits);

#endif
