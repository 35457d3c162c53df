/* The command's end of abi/channel.h. */
#ifndef SELPROF_CLI_STANDBY_CHANNEL_H
#define SELPROF_CLI_STANDBY_CHANNEL_H

#include "cli/base/failure.h"
#include "cli/model/functions.h"

/* Gives an array of struct selprof_switch, for the standby functions of a process. */
typedef GArray *switch_chooser(const struct functions *functions, void *data);

/* Whether the process has a listener that this user can reach. */
bool channel_exists(uint32_t pid);

/* Replaces the switches of a running process, and adds its catalogs to `functions`. The process
 * keeps the selection for the libraries that it loads later; with NULL it keeps the one it has. */
bool channel_switch(uint32_t pid, const char *path, const struct selection *selection,
                    struct functions *functions, switch_chooser *choose, void *data,
                    GError **error);

#endif
