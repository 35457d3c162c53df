/* Faults travel up to main() as a GError whose message is all that the user needs. */
#ifndef SELPROF_CLI_BASE_FAULT_H
#define SELPROF_CLI_BASE_FAULT_H

#include <glib.h>
#include <stdbool.h>

/* Sets *error, and returns false for the caller to return in turn. */
bool fault(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
