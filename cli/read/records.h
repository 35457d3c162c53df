/* Checked access to the records of a mapped profile, which its process may still be writing.
 * Copy a record before testing its fields: a second read may find other values. */
#ifndef SELPROF_CLI_READ_RECORDS_H
#define SELPROF_CLI_READ_RECORDS_H

#include "cli/read/profile.h"

/* A list has each kind once, so a longer one is a loop. */
#define RECORDS_MOST_ATTACHMENTS 64

struct records {
    const char *bytes;
    size_t length;       /* of the mapping */
    size_t size;         /* of the profile, as its header last gave it */
    uint64_t counters;   /* how many have been read */
    GHashTable *claimed; /* offsets */
    const char *damage;  /* the name of the first record that was wrong */
    uint64_t damage_offset;
};

/* Notes the damage, and returns false. */
bool records_reject(struct records *records, const char *what, uint64_t offset);

/* The bytes at this offset; or NULL, with the damage noted, unless they lie within the profile. */
const void *records_find(struct records *records, const char *what, uint64_t offset, uint64_t size);

/* Like records_find(), for a record that only one link may lead to. A second claim counts as
 * damage, so a list cannot loop. */
const void *records_claim(struct records *records, const char *what, uint64_t offset,
                          uint64_t size);

/* Accounts for reading this many counters. Records may share their descriptions, so without a
 * limit a small damaged file could describe more counters than memory holds. */
bool records_spend(struct records *records, const char *what, uint64_t offset, uint64_t counters);

#endif
