/* Mapping one profile of a file, whose extents may lie among those of others. */
#ifndef SELPROF_CLI_READ_EXTENTS_H
#define SELPROF_CLI_READ_EXTENTS_H

#include <glib.h>
#include <stdint.h>

/* The profile that begins at this position, in one piece, as far as the file has it. The bytes
 * change as its process writes them. Without extents, they are all the rest of the file. */
GBytes *extents_map(const char *path, uint64_t position, uint64_t *file_length, GError **error);

#endif
