/* What a parser offers to driver.c. */
#ifndef SELPROF_TESTSUITE_FUZZ_TARGET_H
#define SELPROF_TESTSUITE_FUZZ_TARGET_H

#include <stdbool.h>

/* Reads the file and uses what it holds. Returns whether the parser accepted it, and aborts if
 * the parser broke a promise. */
bool fuzz_target(const char *path);

/* Texts that mean something to the parser, and then NULL. With none, the format is taken to be
 * binary: its numbers are changed, and nothing is moved. */
extern const char *const fuzz_words[];

#endif
