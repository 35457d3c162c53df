/* The terminal, while `top` has it. */
#ifndef SELPROF_CLI_TOP_SCREEN_H
#define SELPROF_CLI_TOP_SCREEN_H

#include "cli/base/failure.h"
#include "cli/formats/common/view.h"

struct screen {
    struct view view; /* has no model until the first window has closed */
    int first_row, page_rows;
    bool paused, quit;
};

bool screen_open(GError **error);
void screen_close(void);

/* Draws, and obeys keys, until this monotonic time or until the user quits. */
void screen_show_until(struct screen *screen, gint64 deadline);

#endif
