#include "selection/parse/source.h"

#include "selection/base/memory.h"
#include "selection/base/types.h"

#include <errno.h>
#include <stdio.h>

/* A byte order hash_sign, a no-break space and a zero-width space: they come along unseen when text
 * is pasted or files are joined. */
static const char *const unseen_blanks[] = {"\xEF\xBB\xBF", "\xC2\xA0", "\xE2\x80\x8B"};

static char *explain_errno(const char *path)
{
    const char *advice = errno == EISDIR ? "name a file of rules in it" : "check the path";
    return selection_format("%s: cannot read the selection file: %s; %s", path, strerror(errno),
                            advice);
}

char *source_read(const char *path, char **bytes, size_t *size)
{
    *bytes = NULL;
    *size = 0;
    FILE *file = fopen(path, "rb");
    if (!file)
        return explain_errno(path);
    for (size_t capacity = 0; *size == capacity && *size <= SELECTION_MAX_FILE_BYTES;) {
        capacity = capacity < SELECTION_MAX_FILE_BYTES / 4 ? 4 * capacity + (1 << 20)
                                                           : SELECTION_MAX_FILE_BYTES + 1;
        *bytes = selection_resize(*bytes, capacity, 1);
        *size += fread(*bytes + *size, 1, capacity - *size, file);
    }
    char *message = ferror(file) ? explain_errno(path) : NULL;
    fclose(file);
    return message;
}

static bool is_control(char character)
{
    return (unsigned char)character < ' ' && (character < '\t' || character > '\r');
}

static bool is_wide_text(struct slice bytes)
{
    const unsigned char *start = (const unsigned char *)bytes.start;
    if (bytes.length < 4)
        return bytes.length >= 2 && start[0] + start[1] == 0xFF + 0xFE;
    return start[0] + start[1] == 0xFF + 0xFE || start[2] + start[3] == 0xFF + 0xFE ||
           (start[0] && !start[1] && start[2] && !start[3]) ||
           (!start[0] && start[1] && !start[2] && start[3]);
}

char *source_check(const char *path, struct slice bytes)
{
    if (bytes.length > SELECTION_MAX_FILE_BYTES)
        return selection_format("%s: a selection file may have %d MiB at most; use wildcards to "
                                "shorten it",
                                path, SELECTION_MAX_FILE_BYTES >> 20);
    if (is_wide_text(bytes))
        return selection_format("%s:1: the file is in UTF-16 or UTF-32; save it as UTF-8", path);
    unsigned line = 1;
    for (size_t i = 0; i < bytes.length; i++) {
        if (is_control(bytes.start[i]))
            return selection_format("%s:%u: binary data (byte 0x%02x); a selection is a text file "
                                    "with one rule a line",
                                    path, line, bytes.start[i]);
        line += bytes.start[i] == '\n';
    }
    return NULL;
}

static void blank_out_unseen(char *text)
{
    for (size_t i = 0; i < COUNT_OF(unseen_blanks); i++)
        if (starts_with(text, unseen_blanks[i]))
            memset(text, ' ', strlen(unseen_blanks[i]));
}

size_t source_clean(char *text)
{
    size_t lines = 1;
    for (; *text; text++) {
        if (*text >= ' ' && *text <= '~')
            continue;
        if (*text == '\n' || (*text == '\r' && text[1] != '\n')) {
            *text = '\n';
            lines++;
        } else if ((unsigned char)*text < ' ') {
            *text = ' ';
        } else {
            blank_out_unseen(text);
        }
    }
    return lines;
}

struct slice source_take_line(char **cursor)
{
    char *start = *cursor;
    while (*start == ' ')
        start++;
    char *end = strchr(start, '\n');
    *cursor = end ? end + 1 : NULL;
    if (!end)
        end = start + strlen(start);
    for (char *hash_sign = start; (hash_sign = memchr(hash_sign, '#', (size_t)(end - hash_sign)));
         hash_sign++)
        if (hash_sign == start || hash_sign[-1] == ' ') {
            end = hash_sign;
            break;
        }
    while (end > start && end[-1] == ' ')
        end--;
    *end = '\0';
    return (struct slice){start, (size_t)(end - start)};
}
