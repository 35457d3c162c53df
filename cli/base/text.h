/* Names and numbers as text for people. The caller frees every `char *`. */
#ifndef SELPROF_CLI_BASE_TEXT_H
#define SELPROF_CLI_BASE_TEXT_H

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

/* As UTF-8, whatever the bytes were. */
char *text_valid(const char *bytes);

/* The same, with control characters spelt out so that no terminal obeys them. */
char *text_printable(const char *bytes);

/* With every `old` replaced. */
char *text_replaced(const char *text, const char *old, const char *replacement);

/* The columns that a terminal needs for UTF-8 text. */
unsigned text_width(const char *text);

/* Returned by value, so that `text_count(n).text` can be an argument. */
struct figure {
    char text[32];
};

/* "10,062" */
struct figure text_count(uint64_t count);

/* "3.10 ms", after the prefix; "-" for NAN. */
struct figure text_duration(const char *prefix, double ns);

/* "35.2%"; "-" for NAN. */
struct figure text_share(double part, double whole);

/* Rounded; 0 for NAN. */
uint64_t text_whole_ns(double ns);

/* Bare digits after the separator, several times faster than fprintf(). */
void text_put_number(FILE *out, char separator, uint64_t number);

#endif
