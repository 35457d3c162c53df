/* Each task's and handler's share of a board's processor. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_TASKS_H
#define SELPROF_CLI_FORMATS_TERMINAL_TASKS_H

#include "cli/formats/terminal/page.h"

struct task_line {
    struct figure running, share;
    char *name; /* printable */
};

/* There are none unless the board has several. */
GArray *tasks_lines(const struct model *model);

void tasks_write(struct page *page);

#endif
