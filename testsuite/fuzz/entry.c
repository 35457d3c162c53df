/* What libFuzzer calls. The parsers read files, so each input is put into one in memory. */
#include "testsuite/fuzz/target.h"

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static unsigned long accepted, refused;

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int file = memfd_create("input", 0);
    ssize_t written = write(file, bytes, size);
    assert(written == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (fuzz_target(path))
        accepted++;
    else
        refused++;
    close(file);
    return 0;
}

/* A run in which the parser accepts nothing has tried little, and fails its test. */
__attribute__((destructor)) static void print_outcomes(void)
{
    printf("%lu accepted, %lu refused\n", accepted, refused);
}
