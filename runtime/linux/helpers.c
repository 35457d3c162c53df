/* A probed program that a probed one starts joins that one's run. The environment stays as it is:
 * the new process asks /proc which profile its ancestors have mapped.
 *
 * That search is slow, so it needs a sign that some ancestor has probes. The sign is an odd timer
 * slack, which passes through fork and exec, and makes a timer at most a nanosecond later. */
#include <fcntl.h>
#include <sys/prctl.h>

#include "runtime/linux/system.h"

void selprof_leave_sign_for_helpers(void)
{
    long slack = KERNEL(prctl, PR_GET_TIMERSLACK);
    if (slack > 0 && slack % 2 == 0)
        KERNEL(prctl, PR_SET_TIMERSLACK, slack + 1);
}

/* A real-time thread has no slack. */
static bool may_have_probed_ancestor(void)
{
    long slack = KERNEL(prctl, PR_GET_TIMERSLACK);
    return slack <= 0 || slack % 2;
}

/* If a line of /proc/PID/maps is that of a profile that is being written, leave only its folder. */
static bool cut_to_folder(struct text *line)
{
    size_t first = 0;
    bool is_written = false;
    for (; first < line->length && line->bytes[first] != '/'; first++)
        is_written |= selprof_after(line->bytes + first, " rw-s ") != NULL;
    if (!is_written || line->length >= line->capacity ||
        !selprof_after(line->bytes + line->length - (sizeof SELPROF_SUFFIX - 1), SELPROF_SUFFIX))
        return false;
    size_t end = line->length;
    while (end > first && line->bytes[end] != '/')
        end--;
    for (line->length = 0; first < end; first++)
        line->bytes[line->length++] = line->bytes[first];
    line->bytes[line->length] = '\0';
    return line->length;
}

static bool read_folder_of(uint32_t pid, struct text *folder)
{
    LARGE static char bytes[4096];
    long file = KERNEL(openat, AT_FDCWD, selprof_proc_path(pid, "/maps"), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_found = false;
    for (long count; !is_found && (count = KERNEL(read, file, bytes, sizeof bytes)) > 0;) {
        for (long i = 0; !is_found && i < count; i++) {
            if (bytes[i] != '\n')
                selprof_append(folder, (char[]){bytes[i], '\0'});
            else if (!(is_found = cut_to_folder(folder)))
                folder->length = 0;
        }
    }
    KERNEL(close, file);
    return is_found;
}

/* The fourth field of /proc/PID/stat. The second is a name in brackets, which may hold anything. */
static uint32_t parent_of(uint32_t pid)
{
    LARGE static char line[128];
    long length = selprof_read_file(selprof_proc_path(pid, "/stat"), line, sizeof line);
    while (length > 0 && line[length] != ')')
        length--;
    return length > 0 ? selprof_number_at(line + length + sizeof ") S") : 0;
}

/* The search ends one step outside the session: a helper may have been given one of its own. If
 * the helper's parent has ended, the leader of its process group is the best clue. */
bool selprof_find_ancestors_run(struct text *folder)
{
    if (!may_have_probed_ancestor())
        return false;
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
