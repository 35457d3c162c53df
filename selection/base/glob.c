#include "selection/base/glob.h"

#include "selection/base/memory.h"

#include <stdlib.h>

/* What a report puts in place of the part of a long name that it leaves out. */
static const char ellipsis[] = "\xE2\x80\xA6";

size_t glob_compile(char *glob, struct slice source)
{
    size_t length = 0;
    for (size_t i = 0; i < source.length; i++) {
        char character = source.start[i];
        if (character == '\\' && i + 1 < source.length) {
            character = source.start[++i];
        } else if (character == '*') {
            character = GLOB_ANY_RUN;
        } else if (character == '?') {
            character = GLOB_ANY_ONE;
        } else if (source.length - i >= strlen(ellipsis) && character == ellipsis[0] &&
                   starts_with(source.start + i, ellipsis)) {
            character = GLOB_ANY_RUN;
            i += strlen(ellipsis) - 1;
        }
        glob[length++] = character;
    }
    glob[length] = '\0';
    return length;
}

void glob_subject_init(struct glob_subject *subject, struct slice text)
{
    size_t positions = text.length + 1;
    uint32_t *arrays = selection_zeroed(positions, 4 * sizeof *arrays + 1);
    *subject = (struct glob_subject){
        .optional_end = arrays,
        .positions = arrays + positions,
        .next_positions = arrays + 2 * positions,
        .seen_in = arrays + 3 * positions,
        .text = memcpy(arrays + 4 * positions, text.start, text.length),
        .length = (uint32_t)text.length,
    };
}

void glob_subject_free(struct glob_subject *subject)
{
    free(subject->optional_end);
}

/* Adds a position to the next set, with all that follow it by skipping optional ranges. */
static uint32_t reach(struct glob_subject *subject, uint32_t count, uint32_t position)
{
    while (subject->seen_in[position] != subject->step) {
        subject->seen_in[position] = subject->step;
        subject->next_positions[count++] = position;
        if (subject->optional_end[position])
            position = subject->optional_end[position];
    }
    return count;
}

static void begin_step(struct glob_subject *subject)
{
    uint32_t *reached = subject->next_positions;
    subject->next_positions = subject->positions;
    subject->positions = reached;
    subject->step++;
}

static uint32_t step_over_run(struct glob_subject *subject, uint32_t count)
{
    uint32_t first = subject->length, reached = 0;
    for (uint32_t i = 0; i < count; i++)
        if (subject->positions[i] < first)
            first = subject->positions[i];
    for (uint32_t position = first; position <= subject->length; position++)
        reached = reach(subject, reached, position);
    return reached;
}

static uint32_t step_over_one(struct glob_subject *subject, uint32_t count, char wanted,
                              bool ignore_case)
{
    const char *text = subject->text;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t position = subject->positions[i];
        if (wanted == GLOB_ANY_ONE && text[position] && !continues_character(text[position])) {
            while (continues_character(text[position + 1]))
                position++;
        } else if (ignore_case ? lower_case(text[position]) != lower_case(wanted)
                               : text[position] != wanted) {
            continue;
        }
        reached = reach(subject, reached, position + 1);
    }
    return reached;
}

bool glob_matches(const char *glob, struct glob_subject *subject, bool ignore_case)
{
    begin_step(subject);
    uint32_t count = reach(subject, 0, 0);
    for (; *glob && count; glob++) {
        if (glob[0] == GLOB_ANY_RUN && !glob[1])
            return true;
        begin_step(subject);
        count = *glob == GLOB_ANY_RUN ? step_over_run(subject, count)
                                      : step_over_one(subject, count, *glob, ignore_case);
    }
    return subject->seen_in[subject->length] == subject->step;
}
