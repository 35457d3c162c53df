/* Apart from archive.c, as the command and the runtime each have a struct profile. */
#include "cli/read/reader.h"
#include "testsuite/fuzz/target.h"

#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

void assert_readable(const void *archive, size_t size)
{
    int file = memfd_create("archive", 0);
    ssize_t written = write(file, archive, size);
    assert(written == (ssize_t)size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(GError) error = NULL;
    bool blank;
    profile_free(profile_read(path, &blank, &error));
    if (error)
        g_error("%s", error->message);
    close(file);
}
