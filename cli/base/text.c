#include "cli/base/text.h"

#include <math.h>

char *text_valid(const char *bytes)
{
    return g_utf8_make_valid(bytes, -1);
}

char *text_printable(const char *bytes)
{
    g_autofree char *valid = text_valid(bytes);
    GString *printable = g_string_sized_new(strlen(valid));
    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        if (g_ascii_isprint(*next)) {
            g_string_append_c(printable, *next);
            continue;
        }
        gunichar character = g_utf8_get_char(next);
        GUnicodeType type = g_unichar_type(character);
        if (type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT)
            g_string_append_printf(printable, character < 0x80 ? "\\x%02x" : "\\u%04x", character);
        else
            g_string_append_unichar(printable, character);
    }
    return g_string_free(printable, FALSE);
}

char *text_replaced(const char *text, const char *old, const char *replacement)
{
    GString *result = g_string_sized_new(strlen(text));
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        g_string_append(g_string_append_len(result, text, found - text), replacement);
    return g_string_free(g_string_append(result, text), FALSE);
}

unsigned text_width(const char *text)
{
    unsigned width = 0;
    for (; *text >= ' ' && *text <= '~'; text++)
        width++;
    for (; *text; text = g_utf8_next_char(text)) {
        if (g_ascii_isprint(*text))
            width++;
        else if (!g_unichar_iszerowidth(g_utf8_get_char(text)))
            width += 1 + g_unichar_iswide(g_utf8_get_char(text));
    }
    return width;
}

struct figure text_count(uint64_t count)
{
    char reversed[sizeof(struct figure)];
    unsigned length = 0;
    do {
        if (length % 4 == 3)
            reversed[length++] = ',';
        reversed[length++] = '0' + count % 10;
    } while (count /= 10);
    struct figure figure = {""};
    for (unsigned index = 0; index < length; index++)
        figure.text[index] = reversed[length - 1 - index];
    return figure;
}

/* By hand, this is many times faster than snprintf(), which tells in a tree of a million paths. */
static struct figure fixed_point(const char *prefix, double number, int decimals, const char *unit)
{
    static const unsigned scales[] = {1, 10, 100};
    uint64_t digits = number > 0 ? MIN(number * scales[decimals], 1e15) + 0.5 : 0;
    char reversed[sizeof(struct figure)];
    int length = 0;
    for (; digits || length <= decimals; digits /= 10) {
        if (decimals && length == decimals)
            reversed[length++] = '.';
        reversed[length++] = '0' + digits % 10;
    }
    struct figure figure = {""};
    char *next = figure.text, *end = figure.text + sizeof figure.text - 1;
    while (*prefix && next < end)
        *next++ = *prefix++;
    while (length && next < end)
        *next++ = reversed[--length];
    while (*unit && next < end)
        *next++ = *unit++;
    return figure;
}

struct figure text_duration(const char *prefix, double ns)
{
    static const char *const units[] = {" ns", " us", " ms", " s"};
    if (isnan(ns))
        return (struct figure){"-"};
    unsigned unit = 0;
    double number = ns;
    for (; number >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        number /= 1000;
    int decimals = number >= 99.95 || !number ? 0 : number >= 9.995 || !unit ? 1 : 2;
    return fixed_point(prefix, number, decimals, units[unit]);
}

struct figure text_share(double part, double whole)
{
    if (isnan(part))
        return (struct figure){"-"};
    return fixed_point("", whole > 0 ? 100 * part / whole : 0, 1, "%");
}

uint64_t text_whole_ns(double ns)
{
    return ns > 0 ? llround(fmin(ns, 0x1p62)) : 0;
}

void text_put_number(FILE *out, char separator, uint64_t number)
{
    char digits[sizeof "18446744073709551615"];
    unsigned length = 0;
    do
        digits[length++] = '0' + number % 10;
    while (number /= 10);
    putc_unlocked(separator, out);
    while (length)
        putc_unlocked(digits[--length], out);
}
