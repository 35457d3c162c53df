/* Checked access to the records of a firmware's profile, of any format. */
#ifndef SELPROF_CLI_READ_FIRMWARE_READER_H
#define SELPROF_CLI_READ_FIRMWARE_READER_H

#include "abi/firmware.h"
#include "cli/read/profile.h"

struct firmware_reader {
    struct profile *profile;
    struct selprof_firmware_header header;
    GHashTable *functions; /* key -> struct catalog_entry */
    GHashTable *claimed;   /* links */
    selprof_link damage;
};

/* Notes the damage, and returns false. */
bool firmware_reject(struct firmware_reader *reader, selprof_link link);

/* The link to an address on the board. One outside any buffer is beyond every record. */
selprof_link firmware_link_to(const struct firmware_reader *reader, uint32_t address);

/* Other tasks may make records while the profile is being sent. */
bool firmware_is_too_new(const struct firmware_reader *reader, selprof_link link);

/* Copies a record. Each has one link to it, so a second is damage, and no walk can loop. */
bool firmware_claim(struct firmware_reader *reader, selprof_link link, void *record, size_t size);

/* All formats have the same fields before `calls`. */
struct found_path {
    selprof_link link;
    uint64_t function;
    struct selprof_firmware_path record;
};

/* The struct found_path of a tree and of all trees beneath it, oldest first; or NULL. A path's
 * flags are at this offset. */
GArray *firmware_gather_paths(struct firmware_reader *reader, selprof_link top,
                              size_t flags_offset);

/* PROFILE_NO_NODE if it is not among them. */
uint32_t firmware_index_of(GArray *paths, selprof_offset link);

/* Adds the node of one of them, without figures; or returns NULL. */
struct profile_node *firmware_add_node(struct firmware_reader *reader, struct profile_stack *stack,
                                       GArray *paths, selprof_link root, unsigned flags);

/* Adds a context as a thread, and returns its stack. */
struct profile_stack *firmware_add_thread(struct profile *profile, selprof_link link,
                                          unsigned exception, uint32_t task, const char name[20]);

#endif
