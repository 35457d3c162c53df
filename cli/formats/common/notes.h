/* What a reader must be told about a run as a whole, in whichever format. */
#ifndef SELPROF_CLI_FORMATS_COMMON_NOTES_H
#define SELPROF_CLI_FORMATS_COMMON_NOTES_H

#include "cli/formats/common/view.h"

/* Sentences about the view's model, in an array that owns them. */
GPtrArray *notes_of_run(const struct view *view);

#endif
