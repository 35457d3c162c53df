/* The terminal, while `top` has it. */
#ifndef SELPROF_CLI_TOP_SCREEN_H
#define SELPROF_CLI_TOP_SCREEN_H

#include "cli/base/failure.h"
#include "cli/formats/common/view.h"

struct screen {
    struct view view; /* has no model until the first window has closed */
    int first_row, page_rows;
    bool paused, quit;

    /* Only a program with standby probes has a cursor. It stays on its function as the rows move.
     */
    bool has_cursor;
    uint64_t cursor;
    int cursor_move;
    GHashTable *switched; /* the ids of functions that stay listed without calls */
    char *message;        /* replaces the keys until the next is pressed */
    /* Switches the function under the cursor, and gives a message. */
    char *(*toggle)(const struct screen *screen);
};

bool screen_open(struct screen *screen, GError **error);
void screen_close(struct screen *screen);

/* Draws, and obeys keys, until this monotonic time or until the user quits. */
void screen_show_until(struct screen *screen, gint64 deadline);

#endif
