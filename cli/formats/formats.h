/* The lists of all formats. */
#ifndef SELPROF_CLI_FORMATS_FORMATS_H
#define SELPROF_CLI_FORMATS_FORMATS_H

#include "cli/formats/common/format.h"

/* Each starts with the default, and ends in NULL. */
extern const struct format *const report_formats[];
extern const struct format *const diff_formats[];

#endif
