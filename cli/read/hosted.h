/* Reading the profile of a process, which abi/profile.h describes. */
#ifndef SELPROF_CLI_READ_HOSTED_H
#define SELPROF_CLI_READ_HOSTED_H

#include "cli/read/profile.h"

/* The file starts with SELPROF_MAGIC. */
bool hosted_read_header(struct profile *profile, GError **error);
bool hosted_read_records(struct profile *profile, GError **error);

#endif
