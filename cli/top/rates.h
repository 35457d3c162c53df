/* One window of a running program, as rates: the text that `top` shows. */
#ifndef SELPROF_CLI_TOP_RATES_H
#define SELPROF_CLI_TOP_RATES_H

#include <stdio.h>

#include "cli/formats/common/view.h"

/* The heading and the titles. */
#define RATES_HEAD_LINES 2

/* After the head comes one line for each of these rows. */
void rates_write(FILE *out, const struct view *view, const GPtrArray *rows);

#endif
