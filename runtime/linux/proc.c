/* Reading the kernel's small files, and whole reads and writes. */
#include <errno.h>
#include <fcntl.h>

#include "runtime/linux/system.h"

const char *selprof_proc_path(uint32_t pid, const char *file)
{
    static char bytes[64];
    struct text path = {bytes, sizeof bytes, 0};
    selprof_append(&path, "/proc/");
    selprof_append_number(&path, pid, 1);
    selprof_append(&path, file);
    return bytes;
}

long selprof_read_file(const char *path, char *bytes, size_t capacity)
{
    long file = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return file;
    long length = KERNEL(read, file, bytes, capacity - 1);
    KERNEL(close, file);
    bytes[length > 0 ? length : 0] = '\0';
    return length;
}

static long transfer_all(long number, long file, uintptr_t bytes, size_t size)
{
    for (long count; size; bytes += count, size -= count) {
        count = selprof_without_signal(selprof_ask_kernel(number, PADDED(file, bytes, size)));
        if (count <= 0)
            return count ? count : -EIO;
    }
    return 0;
}

long selprof_write_all(long file, const void *bytes, size_t size)
{
    return transfer_all(SYS_write, file, (uintptr_t)bytes, size);
}

long selprof_read_all(long file, void *bytes, size_t size)
{
    return transfer_all(SYS_read, file, (uintptr_t)bytes, size);
}
