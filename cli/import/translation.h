/* What becomes of one glob of another tool. Such a glob is held as selection/base/glob.h compiles
 * one: with control bytes for its wildcards, and without escapes. */
#ifndef SELPROF_CLI_IMPORT_TRANSLATION_H
#define SELPROF_CLI_IMPORT_TRANSLATION_H

#include <glib.h>

#include "selection/base/glob.h"

#define ANY_RUN "\1"
#define WILDCARDS "\1\2"
G_STATIC_ASSERT(GLOB_ANY_RUN == '\1' && GLOB_ANY_ONE == '\2');

typedef struct translation {
    char *glob;         /* in a selection's syntax. If left out: what it may have meant, or NULL */
    const char *remark; /* why it is left out or how it differs; NULL if there is nothing to say */
    bool left_out;
} Translation;

void translation_clear(Translation *translation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Translation, translation_clear)

/* Leaves the glob out. The first reason is kept. */
void translation_leave_out(Translation *translation, const char *remark);

/* Notes a difference, unless there is a remark already. */
void translation_qualify(Translation *translation, const char *remark);

/* Sets the glob to a rule's pattern or file glob; or leaves it out, if no rule can hold it. */
void translation_spell_name(Translation *translation, const char *glob);
void translation_spell_file(Translation *translation, const char *glob);

/* Appends a character or a wildcard. Two stars in a row become one. */
void translation_append(GString *glob, char character);

#endif
