#include "selection/base/spelling.h"

#include "selection/base/memory.h"
#include "selection/base/text.h"

#include <stdlib.h>

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static bool same(char left, char right)
{
    return lower_case(left) == lower_case(right);
}

size_t spelling_distance(const char *left, const char *right, size_t limit)
{
    size_t height = strlen(left), width = strlen(right);
    if ((height > width ? height - width : width - height) > limit)
        return limit + 1;

    size_t *rows = selection_zeroed(3 * (width + 1), sizeof *rows);
    size_t *row = rows, *above = row + width + 1, *two_above = above + width + 1;
    for (size_t x = 0; x <= width; x++)
        row[x] = x;
    size_t least = 0;
    for (size_t y = 1; y <= height && least <= limit; y++) {
        size_t *oldest = two_above;
        two_above = above;
        above = row;
        row = oldest;
        least = row[0] = y;
        for (size_t x = 1; x <= width; x++) {
            row[x] = smaller(smaller(row[x - 1], above[x]) + 1,
                             above[x - 1] + !same(left[y - 1], right[x - 1]));
            if (x > 1 && y > 1 && same(left[y - 1], right[x - 2]) &&
                same(left[y - 2], right[x - 1]))
                row[x] = smaller(row[x], two_above[x - 2] + 1);
            least = smaller(least, row[x]);
        }
    }
    size_t distance = row[width];
    free(rows);
    return distance > limit ? limit + 1 : distance;
}

size_t spelling_tolerance(const char *word)
{
    return smaller(strlen(word) / 5 + 1, 4);
}

const char *spelling_nearest(const char *word, const char *const *candidates)
{
    const char *nearest = NULL;
    size_t least = spelling_tolerance(word) + 1;
    for (; *candidates; candidates++) {
        size_t distance = spelling_distance(word, *candidates, least);
        if (distance < least) {
            least = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}
