/* The two lines that the runtime may print. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "runtime/linux/system.h"

static const char *cause_of(long error)
{
    switch (-error) {
    case EACCES:
    case EPERM:
        return "permission denied";
    case EROFS:
        return "read-only file system";

    case ENOSPC:
    case EDQUOT:
        return "no space left";
    case EFBIG:
        return "file size limit reached";
    case EOVERFLOW:
        return "no space left even for counts; select fewer functions";
    case EDOM:
        return SELPROF_SIZE_VARIABLE " must be from 64K to 1000M, such as 256M";
    case ELOOP:
    case ENOTDIR:
        return "a file or symbolic link is in the way";
    case ENOENT:
        return "no such file or folder";
    case ENAMETOOLONG:
        return "path too long";
    case ENOMEM:
        return "out of memory";
    case EMFILE:
        return "too many open files";
    default:
        return NULL;
    }
}

long selprof_without_signal(long result)
{
    if (result == -EFBIG || result == -EPIPE) {
        uint64_t set = UINT64_C(1) << ((result == -EFBIG ? SIGXFSZ : SIGPIPE) - 1);
        const struct timespec at_once = {0};
        KERNEL(rt_sigtimedwait, &set, NULL, &at_once, sizeof set);
    }
    return result;
}

static void write_line(struct text *text, long error)
{
    if (error)
        selprof_append(text, ": ");
    if (cause_of(error)) {
        selprof_append(text, cause_of(error));
    } else if (error) {
        selprof_append(text, "errno ");
        selprof_append_number(text, -error, 1);
    }
    selprof_append(text, "\n");
    selprof_write_all(STDERR_FILENO, text->bytes,
                      text->length < text->capacity ? text->length : text->capacity - 1);
}

void selprof_warn(const char *path, long error)
{
    LARGE static char line[PATH_MAX + 128];
    if (line[0])
        return;
    struct text text = {line, sizeof line, 0};
    selprof_append(&text, "selprof: cannot record to ");
    selprof_append(&text, path);
    write_line(&text, error);
}

void selprof_warn_of_switches(const char *trouble, const char *subject, long error)
{
    LARGE static char line[PATH_MAX + 256];
    if (line[0])
        return;
    struct text text = {line, sizeof line, 0};
    selprof_append(&text, "selprof: standby probes stay off: ");
    selprof_append(&text, trouble);
    selprof_append(&text, subject);
    uint64_t mask = port_block_signals();
    write_line(&text, error);
    port_restore_signals(mask);
}
