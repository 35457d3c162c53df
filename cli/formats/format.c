#include "cli/formats/format.h"

const struct format formats[] = {
    {"table", ".txt", table_write, .holds_notes = true},
    {"tree", NULL, tree_write, .detail = DETAIL_PATHS, .holds_notes = true},
    {"callers", NULL, callers_write, .holds_notes = true},
    {"json", ".json", json_write, .holds_notes = true},
    {"csv", ".csv", csv_write, .holds_notes = false},
    {0},
};
