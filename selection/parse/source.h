/* From a file's bytes to clean lines. Errors come back as messages, which the caller frees. */
#ifndef SELPROF_SELECTION_PARSE_SOURCE_H
#define SELPROF_SELECTION_PARSE_SOURCE_H

#include "selection/base/text.h"

/* Reads little more than the size limit, however long the file is. The caller frees *bytes. */
char *source_read(const char *path, char **bytes, size_t *size);

/* Refuses what is too large, or is not text. */
char *source_check(const char *path, struct slice bytes);

/* Rewrites checked text, which ends in a zero byte, so that each line ends in one '\n' at most
 * and each blank is a space. Returns the number of lines. */
size_t source_clean(char *text);

/* Ends the clean line at *cursor before its comment and trailing blanks, and returns its first
 * character that is no blank. Moves *cursor to the next line, or to NULL after the last. */
struct slice source_take_line(char **cursor);

#endif
