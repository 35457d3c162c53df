/* The notes that only firmware needs. */
#ifndef SELPROF_CLI_FORMATS_COMMON_BOARD_NOTES_H
#define SELPROF_CLI_FORMATS_COMMON_BOARD_NOTES_H

#include "cli/model/model.h"

void board_notes_add(GPtrArray *notes, const struct model *model);

#endif
