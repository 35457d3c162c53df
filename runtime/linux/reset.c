/* selprof_reset(): a copy of the profile as it is now, which reports subtract. */
#include <errno.h>
#include <fcntl.h>

#include "runtime/hosted/throttle.h"
#include "runtime/hosted/waits.h"
#include "runtime/linux/file.h"

EXPORTED void selprof_reset(void);

static void name_baseline(char *path, const char *suffix)
{
    struct text text = {path, PATH_MAX, 0};
    selprof_append(&text, selprof_file.path);
    selprof_append(&text, SELPROF_BASELINE_SUFFIX);
    selprof_append(&text, suffix);
}

/* A reader finds the old copy or the new one, and never a part. */
static long write_baseline(const char *path)
{
    LARGE static char draft[PATH_MAX];
    name_baseline(draft, "~");
    KERNEL(unlinkat, AT_FDCWD, draft, 0);
    long file = KERNEL(openat, AT_FDCWD, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                       selprof_is_privileged() ? 0600 : 0644);
    if (file < 0)
        return file;
    LARGE static struct selprof_header header;
    header = *selprof_profile;
    header.extent_count = 0; /* the copy is in one piece */
    long error = selprof_write_all(file, &header, sizeof header);
    if (!error)
        error = selprof_write_all(file, selprof_profile + 1, header.size - sizeof header);
    KERNEL(close, file);
    if (error || (error = KERNEL(renameat2, AT_FDCWD, draft, AT_FDCWD, path, 0)))
        KERNEL(unlinkat, AT_FDCWD, draft, 0);
    return error;
}

void selprof_reset(void)
{
    LARGE static char path[PATH_MAX];
    if (!selprof_profile || !is_own_process() || selprof_file.storage == STORAGE_MEMORY)
        return;
    end_rest(running_context);
    port_lock();
    selprof_profile->latest = port_clock();
    selprof_settle_waits(selprof_profile->latest);
    selprof_note_process_cpu();
    name_baseline(path, "");
    long error = selprof_length_in_file(&selprof_layout, 0) ? -EACCES : write_baseline(path);
    if (error)
        selprof_warn(path, error);
    port_unlock();
}
