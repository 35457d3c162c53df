/* Windows on a live run: its profiles are read at both ends, and the difference is a model. */
#ifndef SELPROF_CLI_LOAD_WATCH_H
#define SELPROF_CLI_LOAD_WATCH_H

#include "cli/base/failure.h"
#include "cli/model/builder.h"

/* Paths are as for load_model(). Opens the first window; returns NULL on failure, and fails if
 * nothing is running. */
struct watch *watch_new(char **paths, const struct request *request, GError **error);
void watch_free(struct watch *watch);

/* The finished model of the time since the window opened. NULL on failure. */
struct model *watch_close_window(struct watch *watch, GError **error);

/* Opens another. Returns false on failure. It also does, with no error set, if nothing is running
 * any more. */
bool watch_open_window(struct watch *watch, GError **error);

/* One window, which Ctrl-C cuts short. */
struct model *watch_for(gint64 microseconds, char **paths, const struct request *request,
                        GError **error);

typedef struct watch Watch; /* g_autoptr() needs a name of one word */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)

#endif
