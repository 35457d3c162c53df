#include "runtime/linux/identity.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

struct identity selprof_identity;

/* This process or a forked ancestor is in another PID namespace than its parent. */
static bool is_nested;

static bool shares_memory;

LARGE static char text[128];

void selprof_find_identity(void)
{
    LARGE static struct stat64 status;
    long length = selprof_read_file("/proc/sys/kernel/random/boot_id", text, sizeof text);
    if (length <= 0 || KERNEL(newfstatat, AT_FDCWD, "/proc/self/ns/pid", &status, 0))
        return;
    /* Profiles with another clock or other records cannot be added to this one's either. */
    uint64_t hash = (uint64_t)status.st_ino << 32 | sizeof(struct profile) << 16 |
                    (port_clock_is_cycles() ? CYCLES_FLAG : 0);
    while (length--)
        hash = (hash ^ hash >> 29 ^ (uint8_t)text[length]) * UINT64_C(0x9e3779b97f4a7c15);
    long pid = KERNEL(getpid);
    selprof_identity = (struct identity){hash | 1, pid > 0 && !shares_memory ? pid : 0};
}

void selprof_note_unknown_user(void)
{
    shares_memory = true;
    if (selprof_profile)
        profile_state->port.has_unknown_users = true;
}

/* /proc has the numbers of the namespace that mounted it, which is the right one if it has the
 * parent's. The line is "PID (NAME) STATE PARENT ...". */
static uint32_t find_outer_pid(uint32_t parent_pid)
{
    long end = selprof_read_file("/proc/self/stat", text, sizeof text);
    while (end > 0 && text[end] != ')')
        end--;
    return end > 0 && end + sizeof ") S " < sizeof text && parent_pid &&
                   selprof_number_at(text + end + sizeof ") S") == parent_pid
               ? selprof_number_at(text)
               : 0;
}

void selprof_inherit_identity(long pid, long parent_pid)
{
    if (!parent_pid)
        is_nested = true;
    selprof_identity.pid = is_nested ? find_outer_pid(selprof_identity.pid) : pid > 0 ? pid : 0;
}

bool selprof_can_tell_ends(void)
{
    return selprof_identity.space && !is_nested && IS_ALLOWED(kill, selprof_identity.pid, 0);
}

bool selprof_has_ended(struct identity identity)
{
    return identity.space == selprof_identity.space && (int32_t)identity.pid > 0 &&
           KERNEL(kill, identity.pid, 0) == -ESRCH;
}
