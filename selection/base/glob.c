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
    size_t places = text.length + 1;
    uint32_t *arrays = selection_zeroed(places, 4 * sizeof *arrays + 1);
    *subject = (struct glob_subject){
        .optional_end = arrays,
        .places = arrays + places,
        .next_places = arrays + 2 * places,
        .seen_in = arrays + 3 * places,
        .text = memcpy(arrays + 4 * places, text.start, text.length),
        .length = (uint32_t)text.length,
    };
}

void glob_subject_free(struct glob_subject *subject)
{
    free(subject->optional_end);
}

/* Adds a place to next_places, with those that leaving out stretches leads to from there. */
static uint32_t reach(struct glob_subject *subject, uint32_t count, uint32_t place)
{
    while (subject->seen_in[place] != subject->step) {
        subject->seen_in[place] = subject->step;
        subject->next_places[count++] = place;
        if (subject->optional_end[place])
            place = subject->optional_end[place];
    }
    return count;
}

static void begin_step(struct glob_subject *subject)
{
    uint32_t *reached = subject->next_places;
    subject->next_places = subject->places;
    subject->places = reached;
    subject->step++;
}

static uint32_t step_over_run(struct glob_subject *subject, uint32_t count)
{
    uint32_t first = subject->length, reached = 0;
    for (uint32_t i = 0; i < count; i++)
        if (subject->places[i] < first)
            first = subject->places[i];
    for (uint32_t place = first; place <= subject->length; place++)
        reached = reach(subject, reached, place);
    return reached;
}

static uint32_t step_over_one(struct glob_subject *subject, uint32_t count, char wanted,
                              bool ignore_case)
{
    const char *text = subject->text;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = subject->places[i];
        if (wanted == GLOB_ANY_ONE && text[place] && !continues_character(text[place])) {
            while (continues_character(text[place + 1]))
                place++;
        } else if (ignore_case ? lower_case(text[place]) != lower_case(wanted)
                               : text[place] != wanted) {
            continue;
        }
        reached = reach(subject, reached, place + 1);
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
