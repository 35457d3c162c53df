/* What a parser offers to entry.c. */
#ifndef SELPROF_TESTSUITE_FUZZ_TARGET_H
#define SELPROF_TESTSUITE_FUZZ_TARGET_H

#include <stdbool.h>
#include <stddef.h>

/* Reads the file and uses what it holds. Returns whether the parser accepted it, and aborts if
 * the parser broke a promise. */
bool fuzz_target(const char *path);

/* Aborts if the command cannot read it. */
void assert_readable(const void *archive, size_t size);

#endif
