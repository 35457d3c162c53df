#include "cli/read/packing.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/packing.h"
#include "cli/base/failure.h"

static bool transfer(long file, uint64_t position, void *bytes, size_t size, bool writes)
{
    return (writes ? pwrite((int)file, bytes, size, (off_t)position)
                   : pread((int)file, bytes, size, (off_t)position)) == (ssize_t)size;
}

/* The file's length if it is a reserved one; or 0. */
static uint64_t reserved_length(int file)
{
    struct stat status;
    return !fstat(file, &status) && selprof_may_pack(status.st_size) ? status.st_size : 0;
}

/* Another host's locks may not be seen from here. */
static bool is_of_this_host(int file)
{
    struct selprof_header header;
    return transfer(file, 0, &header, sizeof header, false) &&
           !memcmp(header.magic, SELPROF_MAGIC, sizeof header.magic) &&
           !strncmp(header.host, g_get_host_name(), sizeof header.host);
}

static void try_to_pack(const char *path)
{
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return;
    struct flock all = {.l_type = F_WRLCK, .l_len = SELPROF_LOCKED_BYTES};
    uint64_t page[SELPROF_FILE_PAGE / sizeof(uint64_t)];
    struct selprof_packing packing = {.file = file, .transfer = transfer, .page = page};
    if (is_of_this_host(file) && !fcntl(file, F_OFD_SETLK, &all) &&
        (packing.length = reserved_length(file))) {
        selprof_pack(&packing);
        G_GNUC_UNUSED int stays_long = ftruncate(file, (off_t)packing.length);
    }
    close(file);
}

GMappedFile *packing_map(const char *path, GError **error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (reserved_length(file)) {
        try_to_pack(path);
        fcntl(file, F_OFD_SETLKW,
              &(struct flock){.l_type = F_RDLCK, .l_start = SELPROF_BYTE_IN_USE, .l_len = 1});
    }
    GMappedFile *mapped = g_mapped_file_new_from_fd(file, false, error);
    close(file);
    return mapped;
}
