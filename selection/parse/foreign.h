/* Recognising the selection files of other profilers, which `selprof import` translates. */
#ifndef SELPROF_SELECTION_PARSE_FOREIGN_H
#define SELPROF_SELECTION_PARSE_FOREIGN_H

#include "selection/base/text.h"

enum foreign_tool { FOREIGN_NONE, FOREIGN_SCOREP, FOREIGN_TAU };

enum foreign_block_kind {
    FOREIGN_NAMES = 0,
    FOREIGN_FILES = 1,
    FOREIGN_EXCLUDING = 2, /* may be added to either */
    FOREIGN_STATEMENTS = 4
};

struct foreign_block {
    const char *begin, *end;
    enum foreign_tool tool;
    unsigned kind; /* of enum foreign_block_kind */
};

/* The block that the word at `text` begins or ends, in any case; or NULL. */
const struct foreign_block *foreign_block_begun_by(const char *text);
const struct foreign_block *foreign_block_ended_by(const char *text);

/* "Score-P" or "TAU". */
const char *foreign_tool_name(enum foreign_tool tool);

#endif
