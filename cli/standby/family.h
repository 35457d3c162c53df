/* A process and its descendants, as /proc shows them. */
#ifndef SELPROF_CLI_STANDBY_FAMILY_H
#define SELPROF_CLI_STANDBY_FAMILY_H

#include <glib.h>
#include <stdint.h>

struct relative {
    uint32_t pid, parent;
    const char *name; /* interned; NULL if it has ended */
};

/* An array of struct relative: the process itself, and then each after its parent. It is empty if
 * there is no such process. */
GArray *family_of(uint32_t pid);

#endif
