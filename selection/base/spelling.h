/* Nearness of words, for "did you mean". */
#ifndef SELPROF_SELECTION_BASE_SPELLING_H
#define SELPROF_SELECTION_BASE_SPELLING_H

#include <stddef.h>

/* How many characters must be added, dropped, changed or swapped with a neighbour to turn one
 * text into the other, ignoring case. Any distance above `limit` comes back as limit + 1. */
size_t spelling_distance(const char *left, const char *right, size_t limit);

/* The largest distance at which another word passes for a misspelling of this one. */
size_t spelling_tolerance(const char *word);

/* The nearest of `candidates`, which ends in NULL; or NULL if none is within tolerance. */
const char *spelling_nearest(const char *word, const char *const *candidates);

#endif
