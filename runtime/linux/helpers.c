/* A probed program that a probed one starts joins that one's run. The environment stays as it is:
 * each process maps its file, inaccessibly, at an agreed address, and a new one asks /proc what
 * its ancestors have there. */
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "runtime/linux/mapping.h"

/* Above the lowest that may be mapped, and below any executable but a fixed one on 32-bit ARM,
 * whose heap may need the address. */
#define AGREED_ADDRESS 0x30000
#define AGREED_RANGE "30000-40000"

void selprof_show_file_to_helpers(long file)
{
    if (LIBC(getauxval, AT_SECURE, 0) || (uintptr_t)LIBC(getauxval, AT_PHDR, 0) < AGREED_ADDRESS)
        return;
    long mapped = KERNEL(mmap, AGREED_ADDRESS, LARGEST_PAGE, PROT_NONE, MAP_PRIVATE, file, 0);
    if (mapped != AGREED_ADDRESS && !has_failed(mapped))
        KERNEL(munmap, mapped, LARGEST_PAGE);
}

static bool read_folder_of(uint32_t pid, struct text *folder)
{
    long length = KERNEL(readlinkat, AT_FDCWD, selprof_proc_path(pid, "/map_files/" AGREED_RANGE),
                         folder->bytes, folder->capacity - 1);
    if (length <= 0)
        return false;
    folder->bytes[length] = '\0';
    bool is_profile = false;
    for (; length > 0 && folder->bytes[length] != '/'; length--)
        is_profile |= selprof_after(folder->bytes + length, SELPROF_SUFFIX) != NULL;
    folder->length = is_profile ? length : 0;
    folder->bytes[folder->length] = '\0';
    return folder->length;
}

/* The fourth field of /proc/PID/stat. The second is a name in brackets, which may hold anything. */
static uint32_t parent_of(uint32_t pid)
{
    static char line[128];
    long length = selprof_read_file(selprof_proc_path(pid, "/stat"), line, sizeof line);
    while (length > 0 && line[length] != ')')
        length--;
    return length > 0 ? selprof_number_at(line + length + sizeof ") S") : 0;
}

/* The search ends one step outside the session: a helper may have been given one of its own. If
 * the helper's parent has ended, the leader of its process group is the best clue. */
bool selprof_find_ancestors_run(struct text *folder)
{
    long session = KERNEL(getsid, 0);
    uint32_t parent = KERNEL(getppid);
    uint32_t pid = parent;
    for (; pid; pid = parent_of(pid)) {
        if (read_folder_of(pid, folder))
            return true;
        if (KERNEL(getsid, pid) != session)
            break;
    }
    return pid == parent && read_folder_of(KERNEL(getpgid, 0), folder);
}
