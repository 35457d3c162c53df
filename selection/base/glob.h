/* Matching a glob against a text that has optional ranges, by simulating an automaton. */
#ifndef SELPROF_SELECTION_BASE_GLOB_H
#define SELPROF_SELECTION_BASE_GLOB_H

#include "selection/base/text.h"

#include <stdint.h>

/* A compiled glob has these in place of its wildcards, and no escapes. */
enum { GLOB_ANY_RUN = '\1', GLOB_ANY_ONE = '\2' };

static inline bool is_wildcard(char character)
{
    return character == GLOB_ANY_RUN || character == GLOB_ANY_ONE;
}

struct glob_subject {
    char *text;
    uint32_t length;
    /* For each position in the text, the end of an optional range that starts there, or 0. */
    uint32_t *optional_end;

    /* glob_matches() only */
    uint32_t *positions, *next_positions, *seen_in;
    uint32_t step;
};

/* Writes at most source.length + 1 bytes, and returns the glob's length. */
size_t glob_compile(char *glob, struct slice source);

/* Copies the text. No range is optional yet. */
void glob_subject_init(struct glob_subject *subject, struct slice text);
void glob_subject_free(struct glob_subject *subject);

/* Never backtracks: at worst it takes the product of the two lengths. */
bool glob_matches(const char *glob, struct glob_subject *subject, bool ignore_case);

#endif
