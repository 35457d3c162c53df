#include "selection/parse/foreign.h"

static const struct foreign_block blocks[] = {
    {"SCOREP_REGION_NAMES_BEGIN", "SCOREP_REGION_NAMES_END", FOREIGN_SCOREP, FOREIGN_NAMES},
    {"SCOREP_FILE_NAMES_BEGIN", "SCOREP_FILE_NAMES_END", FOREIGN_SCOREP, FOREIGN_FILES},
    {"BEGIN_INCLUDE_LIST", "END_INCLUDE_LIST", FOREIGN_TAU, FOREIGN_NAMES},
    {"BEGIN_EXCLUDE_LIST", "END_EXCLUDE_LIST", FOREIGN_TAU, FOREIGN_NAMES | FOREIGN_EXCLUDING},
    {"BEGIN_FILE_INCLUDE_LIST", "END_FILE_INCLUDE_LIST", FOREIGN_TAU, FOREIGN_FILES},
    {"BEGIN_FILE_EXCLUDE_LIST", "END_FILE_EXCLUDE_LIST", FOREIGN_TAU,
     FOREIGN_FILES | FOREIGN_EXCLUDING},
    {"BEGIN_INSTRUMENT_SECTION", "END_INSTRUMENT_SECTION", FOREIGN_TAU, FOREIGN_STATEMENTS},
};

static const struct foreign_block *find_block(const char *text, bool by_end)
{
    struct slice word = {text, strcspn(text, " #\n")};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        if (slice_is_in_any_case(word, by_end ? blocks[i].end : blocks[i].begin))
            return &blocks[i];
    return NULL;
}

const struct foreign_block *foreign_block_begun_by(const char *text)
{
    return find_block(text, false);
}

const struct foreign_block *foreign_block_ended_by(const char *text)
{
    return find_block(text, true);
}

const char *foreign_tool_name(enum foreign_tool tool)
{
    return tool == FOREIGN_TAU ? "TAU" : "Score-P";
}
