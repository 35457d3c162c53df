/* Each task's and handler's share of a board's processor. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_TASKS_H
#define SELPROF_CLI_FORMATS_TERMINAL_TASKS_H

#include "cli/formats/terminal/page.h"

/* Writes nothing unless there are several. */
void tasks_write(struct page *page);

#endif
