/* Fitting a long C++ name into a column. */
#ifndef SELPROF_CLI_FORMATS_COMMON_SHORTEN_H
#define SELPROF_CLI_FORMATS_COMMON_SHORTEN_H

/* Drops the least telling parts of a printable name until it fits, and returns a new text. What
 * it drops becomes `*` or may be left out of a rule, so the result still selects the function. */
char *shorten_name(const char *name, unsigned width);

#endif
