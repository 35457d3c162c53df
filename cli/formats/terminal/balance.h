/* The spread of each function among ranks or processes. */
#ifndef SELPROF_CLI_FORMATS_TERMINAL_BALANCE_H
#define SELPROF_CLI_FORMATS_TERMINAL_BALANCE_H

#include "cli/formats/terminal/page.h"

/* A table for each cohort of several members. */
void balance_write_tables(struct page *page);

#endif
