/* A reader's part in abi/packing.h. */
#ifndef SELPROF_CLI_READ_PACKING_H
#define SELPROF_CLI_READ_PACKING_H

#include <glib.h>

/* Map a profile's file, which nobody packs for as long as that lasts. If killed processes have left
 * it long, it is packed first. */
GMappedFile *packing_map(const char *path, GError **error);

#endif
