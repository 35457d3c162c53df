#include "cli/model/stem.h"

#include "selection/names/name.h"

char *stem_of(const char *name)
{
    char *stem = name_qualified(name), *kept = stem;
    int depth = 0;
    for (const char *next = stem; *next; next++) {
        depth += *next == '<' || *next == '[';
        if (!depth && *next != '*')
            *kept++ = *next;
        depth -= depth && (*next == '>' || *next == ']');
    }
    *kept = 0;
    return stem;
}
