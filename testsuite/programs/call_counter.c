/* An independent count of calls. Link it into a program built with -O0 -finstrument-functions
 * -no-pie, of one thread. At exit it writes "ADDRESS CALLS" lines to the file that CALL_COUNTS
 * names, with addresses as nm prints them. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define UNCOUNTED __attribute__((no_instrument_function))

enum { MOST_FUNCTIONS = 1 << 16 };

static struct tally {
    uintptr_t function;
    unsigned long calls;
} tallies[MOST_FUNCTIONS];

UNCOUNTED void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)caller;
    size_t index = (uintptr_t)function % MOST_FUNCTIONS;
    while (tallies[index].function && tallies[index].function != (uintptr_t)function)
        index = (index + 1) % MOST_FUNCTIONS;
    tallies[index].function = (uintptr_t)function;
    tallies[index].calls++;
}

UNCOUNTED void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)function, (void)caller;
}

UNCOUNTED __attribute__((destructor)) static void write_counts(void)
{
    const char *path = getenv("CALL_COUNTS");
    FILE *out = path ? fopen(path, "w") : NULL;
    if (!out) {
        fputs("call_counter: set CALL_COUNTS to a file that can be written\n", stderr);
        return;
    }
    for (const struct tally *each = tallies; each < tallies + MOST_FUNCTIONS; each++) {
        if (each->function)
            fprintf(out, "%016lx %lu\n", (unsigned long)each->function, each->calls);
    }
    fclose(out);
}
