/* A selection has no bracket classes, so an fnmatch() pattern becomes one glob for each choice. */
#ifndef SELPROF_CLI_IMPORT_BRACKETS_H
#define SELPROF_CLI_IMPORT_BRACKETS_H

#include <glib.h>
#include <stdbool.h>

#define BRACKETS_MAX_CHOICES 1000

typedef struct brackets {
    GString *glob;    /* with a wildcard in the place of each class */
    GArray *classes;  /* those that are spelt out */
    unsigned choices; /* 0 if a class is empty */
    bool widened;     /* a class stays a wildcard: it is beyond the limit, or beyond ASCII */
    size_t work;      /* the bytes that were read to find the classes' members */
} Brackets;

/* In a name, a negated class stands for the other characters of an identifier. */
Brackets brackets_read(const char *pattern, bool in_name);

/* The glob for a choice below `choices`, valid until the next call. */
const char *brackets_choose(Brackets *brackets, unsigned choice);

void brackets_clear(Brackets *brackets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Brackets, brackets_clear)

#endif
