/* The runtime's archives. Whatever it accepts, the reader must be able to read afterwards. */
#include "runtime/archive/archive.h"
#include "testsuite/fuzz/target.h"

#include <assert.h>
#include <glib.h>
#include <stdlib.h>

bool selprof_has_cycle_counter;

uint64_t selprof_system_clock(void)
{
    return 1;
}

void *port_private_memory(size_t size)
{
    return calloc(1, size);
}

void port_free_private_memory(void *memory, size_t size)
{
    (void)size;
    free(memory);
}

static bool add_file(struct archive *archive, const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size;
    return g_file_get_contents(path, &bytes, &size, NULL) &&
           selprof_add_to_archive(archive, bytes, size);
}

bool fuzz_target(const char *path)
{
    static struct archive one_file, sum;
    bool is_accepted = add_file(&one_file, path) && add_file(&sum, path);
    if (is_accepted) {
        is_accepted = selprof_add_to_archive(&sum, one_file.start, one_file.start->header.size);
        assert(is_accepted);
        assert_readable(sum.start, sum.start->header.size);
    }
    selprof_free_archive(&one_file);
    selprof_free_archive(&sum);
    return is_accepted;
}
