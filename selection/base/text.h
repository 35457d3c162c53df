/* Characters and slices of text, whatever the locale. */
#ifndef SELPROF_SELECTION_BASE_TEXT_H
#define SELPROF_SELECTION_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct slice {
    const char *start;
    size_t length;
};

/* For "%.*s" in a message, which should stay readable however long the line is. */
#define SLICE_SHOWN(slice) (int)((slice).length < 120 ? (slice).length : 120), (slice).start

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Part of an identifier, which may be in UTF-8. */
static inline bool is_word_character(char character)
{
    unsigned char byte = (unsigned char)character;
    return (unsigned char)((byte | 0x20) - 'a') < 26 || is_digit(character) || byte == '_' ||
           byte == '$' || byte >= 0x80;
}

/* Any byte of a UTF-8 character but its first. */
static inline bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static inline char lower_case(char character)
{
    return (char)(character >= 'A' && character <= 'Z' ? character | 0x20 : character);
}

static inline size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word_character(text[length]))
        length++;
    return length;
}

static inline bool is_identifier(const char *text)
{
    return *text && !is_digit(*text) && !text[word_length(text)];
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool slice_is(struct slice slice, const char *text)
{
    return slice.length == strlen(text) && memcmp(slice.start, text, slice.length) == 0;
}

static inline bool slice_is_in_any_case(struct slice slice, const char *text)
{
    return slice.length == strlen(text) && strncasecmp(slice.start, text, slice.length) == 0;
}

/* `texts` ends in NULL. */
static inline bool slice_is_among(struct slice slice, const char *const *texts)
{
    for (; *texts; texts++)
        if (slice.length && **texts == *slice.start && slice_is(slice, *texts))
            return true;
    return false;
}

#endif
