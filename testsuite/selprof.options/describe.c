/* Probes that print their descriptor, and count in its slot. */
#include <selprof.h>
#include <stdio.h>
#include <string.h>

static char tally[8];

void enter(const struct selprof_function *function)
{
    char *count = (*function->slot ? (char *)*function->slot : tally) + 1;
    *function->slot = count;
    printf("%s@%s:%u#%td ", function->name, strrchr(function->file, '/') + 1, function->line,
           count - tally);
}

void leave(const struct selprof_function *function)
{
    printf("/%s ", function->name);
}
