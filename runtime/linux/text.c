/* Strings without libc, whose functions the program may have replaced and selected. */
#include "runtime/linux/system.h"

void selprof_append(struct text *text, const char *string)
{
    for (; *string; string++, text->length++) {
        if (text->length + 1 < text->capacity)
            text->bytes[text->length] = *string;
    }
    text->bytes[text->length < text->capacity ? text->length : text->capacity - 1] = '\0';
}

void selprof_append_number(struct text *text, uint64_t number, int least_digits)
{
    char digits[sizeof "18446744073709551615"];
    char *first = digits + sizeof digits - 1;
    for (*first = '\0'; number || least_digits > 0; number /= 10, least_digits--)
        *--first = (char)('0' + number % 10);
    selprof_append(text, first);
}

const char *selprof_after(const char *string, const char *prefix)
{
    for (; *prefix; prefix++, string++) {
        if (*string != *prefix)
            return NULL;
    }
    return string;
}

uint32_t selprof_number_at(const char *string)
{
    uint32_t number = 0;
    while (string && *string >= '0' && *string <= '9')
        number = number * 10 + (*string++ - '0');
    return number;
}
