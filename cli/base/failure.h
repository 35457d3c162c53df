/* A failure travels up to main() as a GError, whose message gives the cause and the way out. */
#ifndef SELPROF_CLI_BASE_FAILURE_H
#define SELPROF_CLI_BASE_FAILURE_H

#include <glib.h>
#include <stdbool.h>

/* Sets *error, and returns false for the caller to return in turn. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
