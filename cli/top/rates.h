/* One window of a running program, as rates: the text that `top` shows. */
#ifndef SELPROF_CLI_TOP_RATES_H
#define SELPROF_CLI_TOP_RATES_H

#include <stdio.h>

#include "cli/formats/common/view.h"

/* The heading, any warning, and the titles. */
unsigned rates_head_lines(const struct model *model);

/* After the head comes one line for each of these rows, and then the waits. */
void rates_write(FILE *out, const struct view *view, const GPtrArray *rows, const GPtrArray *waits);

#endif
