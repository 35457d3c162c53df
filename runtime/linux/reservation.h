/* The reserved file: see abi/packing.h. It also has space for the profiles of children that cannot
 * make a file. All of this is called with the lock held, or in a new child. */
#ifndef SELPROF_RUNTIME_LINUX_RESERVATION_H
#define SELPROF_RUNTIME_LINUX_RESERVATION_H

#include "runtime/linux/file.h"

/* A part of the file, in SELPROF_EMBEDDED_UNIT. */
struct embedding {
    uint32_t position, size;
};

#pragma GCC visibility push(hidden)

/* Space for a profile whose own records will start at this offset. Its position is 0 if there is
 * none. */
struct embedding selprof_take_spare_space(uint32_t start);

/* Map that space anywhere, for selprof_move_mapping_here(). Gives its address, or 0. */
long selprof_map_embedded(struct embedding embedding);

/* The new profile that lies there is whole. */
void selprof_link_embedded(struct embedding embedding);

/* This process has no use for the reserved file, or it is reserved no more. */
void selprof_forget_reservation(void);

/* The descriptor of the reserved file; or 0. */
long selprof_kept_descriptor(void);

/* At exit: the last process to end packs the file. */
void selprof_leave_reservation(void);

/* Pack the file of another process, unless it is in use. Gives whether it is free of others. */
bool selprof_pack_file(long file, uint64_t length);

#pragma GCC visibility pop

#endif
