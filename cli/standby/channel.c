#include "cli/standby/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "abi/channel.h"
#include "abi/standby.h"
#include "cli/read/catalog.h"

/* A listener takes a moment to start, and is replaced whenever its process changes privileges. */
#define STARTING (300 * G_TIME_SPAN_MILLISECOND)
#define PATIENCE (10 * G_TIME_SPAN_SECOND)
#define GLANCE_NS 20000000

struct connection {
    char *link; /* under /proc */
    int file;
    struct selprof_channel *channel;
    gint64 deadline;
};

static bool is_channel(const char *link)
{
    g_autofree char *target = g_file_read_link(link, NULL);
    return !g_strcmp0(target, "/memfd:" SELPROF_CHANNEL_NAME " (deleted)");
}

/* The listener's table has no other descriptor before it. Sets errno on failure. */
static char *find_link(uint32_t pid)
{
    g_autofree char *tasks = g_strdup_printf("/proc/%u/task", pid);
    g_autoptr(GDir) threads = g_dir_open(tasks, 0, NULL);
    int cause = threads ? ENOENT : ESRCH;
    for (const char *tid; threads && (tid = g_dir_read_name(threads));) {
        g_autofree char *link = g_build_filename(tasks, tid, "fd", "0", NULL);
        errno = 0;
        if (is_channel(link))
            return g_steal_pointer(&link);
        cause = errno == EACCES ? EACCES : cause;
    }
    errno = cause;
    return NULL;
}

bool channel_exists(uint32_t pid)
{
    g_autofree char *link = find_link(pid);
    return link;
}

static int failure(void)
{
    int cause = errno;
    return cause ? cause : EIO;
}

/* This and the next four give 0 or an errno, which is EAGAIN if another attempt may succeed. */
static int connect_to(struct connection *connection, uint32_t pid)
{
    if (!(connection->link = find_link(pid)) ||
        (connection->file = open(connection->link, O_RDWR | O_CLOEXEC)) < 0)
        return failure();
    if (fcntl(connection->file, F_GET_SEALS) <= 0 || flock(connection->file, LOCK_EX | LOCK_NB))
        return EAGAIN;
    void *memory = mmap(NULL, sizeof *connection->channel, PROT_READ | PROT_WRITE, MAP_SHARED,
                        connection->file, 0);
    if (memory == MAP_FAILED)
        return failure();
    connection->channel = memory;
    return 0;
}

static int await_answer(const struct connection *connection)
{
    struct selprof_channel *channel = connection->channel;
    for (uint32_t answered;
         (answered = __atomic_load_n(&channel->answered, __ATOMIC_ACQUIRE)) != channel->asked;) {
        if (g_get_monotonic_time() > connection->deadline)
            return ETIMEDOUT;
        if (!is_channel(connection->link))
            return EAGAIN;
        syscall(SYS_futex, &channel->answered, FUTEX_WAIT, answered,
                &(struct timespec){0, GLANCE_NS});
    }
    return 0;
}

static int ask(const struct connection *connection, enum selprof_request request)
{
    struct selprof_channel *channel = connection->channel;
    channel->request = request;
    __atomic_fetch_add(&channel->asked, 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&channel->doorbell, 1, __ATOMIC_SEQ_CST);
    syscall(SYS_futex, &channel->doorbell, FUTEX_WAKE, 1);
    int cause = await_answer(connection);
    return cause ? cause : (int)channel->error;
}

static int read_catalogs(const struct connection *connection, struct functions *functions)
{
    int cause = await_answer(connection); /* to a command that gave up */
    if (cause || (cause = ask(connection, SELPROF_REQUEST_CATALOGS)))
        return cause;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(connection->file, false, NULL);
    size_t start = sizeof *connection->channel, size = connection->channel->catalog_size;
    g_autoptr(GArray) entries =
        mapped && size <= g_mapped_file_get_length(mapped) - start
            ? catalog_parse(g_mapped_file_get_contents(mapped) + start, size)
            : NULL;
    if (!entries)
        return EBADMSG;
    functions_add_catalog(functions, entries);
    return 0;
}

static int write_switches(const struct connection *connection, const char *path,
                          const struct selection *selection, const GArray *switches)
{
    g_autoptr(GString) request = g_string_new(NULL);
    if (selection)
        g_string_printf(request, "%c%s%c%s%c", SELPROF_ENTRY_SELECTION, path, 0,
                        selection_text(selection), 0);
    connection->channel->catalog_size = request->len;
    connection->channel->switch_count = switches->len;
    g_string_append_len(request, switches->data, switches->len * sizeof(struct selprof_switch));
    errno = ENOSPC;
    if (pwrite(connection->file, request->str, request->len, sizeof *connection->channel) !=
        (ssize_t)request->len)
        return errno;
    return ask(connection, SELPROF_REQUEST_SWITCH);
}

/* The process has no use for the memory that the catalogs took. */
static void disconnect(struct connection *connection)
{
    struct selprof_channel *channel = connection->channel;
    if (channel && channel->asked == channel->answered)
        fallocate(connection->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, sizeof *channel,
                  G_MAXINT);
    if (channel)
        munmap(channel, sizeof *channel);
    if (connection->file >= 0)
        close(connection->file);
    g_free(connection->link);
}

static bool explain(uint32_t pid, int cause, bool was_connected, GError **error)
{
    if (cause == ETIMEDOUT || cause == EAGAIN)
        return fail(error, "process %u does not answer; is it stopped?", pid);
    if (was_connected)
        return fail(
            error,
            "process %u runs on, but cannot switch its probes: %s. The system may forbid it "
            "to change its code, as SELinux and MemoryDenyWriteExecute do; then compile "
            "the selection in",
            pid, g_strerror(cause));
    if (cause == ESRCH)
        return fail(error, "there is no process %u; for a folder of that name, write ./%u", pid,
                    pid);
    if (cause == ENOENT)
        return fail(error,
                    "process %u cannot be switched. It must be built with the option `standby`, "
                    "for x86-64 or AArch64, and run on Linux 5.9 or later, where no seccomp filter "
                    "refuses it a thread and a memfd. `selprof run --select` needs only the first",
                    pid);
    return fail(error,
                "cannot reach process %u: %s; run as its user, or as root if it has changed "
                "its user",
                pid, g_strerror(cause));
}

bool channel_switch(uint32_t pid, const char *path, const struct selection *selection,
                    struct functions *functions, switch_chooser *choose, void *data, GError **error)
{
    gint64 began = g_get_monotonic_time();
    for (;; g_usleep(G_TIME_SPAN_MILLISECOND)) {
        struct connection connection = {.file = -1, .deadline = began + PATIENCE};
        int cause = connect_to(&connection, pid);
        bool was_connected = !cause;
        if (!cause && !(cause = read_catalogs(&connection, functions))) {
            g_autoptr(GArray) switches = choose(functions, data);
            cause = write_switches(&connection, path, selection, switches);
        }
        disconnect(&connection);
        if (!cause)
            return true;
        gint64 limit = cause == EAGAIN ? PATIENCE : cause == ENOENT ? STARTING : 0;
        if (g_get_monotonic_time() - began >= limit)
            return explain(pid, cause, was_connected, error);
    }
}
