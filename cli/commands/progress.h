/* One line on standard error, if that is a terminal, while many profiles are merged. */
#ifndef SELPROF_CLI_COMMANDS_PROGRESS_H
#define SELPROF_CLI_COMMANDS_PROGRESS_H

#include <glib.h>

struct progress {
    unsigned count;  /* of all the files */
    gint64 shown_at; /* 0 until the line has been written */
};

void progress_show(struct progress *progress, unsigned done);

/* Wipes the line, so that a report or an error starts on a clean one. */
void progress_clear(struct progress *progress);

#endif
