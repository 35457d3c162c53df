/* The run's folder, and the name of this process's file in it. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/linux/job.h"

enum { MAX_NAME_SUFFIX = 100000, DAY = 86400 };

// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's, and points at argc
extern char **__libc_stack_end;

/* Absolute, so that a child finds it after a change of directory. */
LARGE static char folder[PATH_MAX];
/* Kept so that a child does not use a folder that was refused to its parent. */
static long folder_error;

static struct {
    uint64_t unix_ns;
    long pid;
} run_name;

void selprof_name_run(void)
{
    run_name.unix_ns = selprof_unix_ns();
    run_name.pid = KERNEL(getpid);
}

bool selprof_is_privileged(void)
{
    return LIBC(getauxval, AT_SECURE, 0);
}

const char *selprof_environment(const char *name)
{
    /* Probes can run before libc has set environ. */
    char **entry = environ ? environ : __libc_stack_end + (uintptr_t)*__libc_stack_end + 2;
    for (; !selprof_is_privileged() && *entry; entry++) {
        const char *rest = selprof_after(*entry, name);
        if (rest && rest[0] == '=')
            return rest[1] ? rest + 1 : NULL;
    }
    return NULL;
}

static void append_date(struct text *text, uint64_t seconds)
{
    uint64_t days = seconds / DAY;
    unsigned year = 1970;
    unsigned month = 1;
    for (;;) {
        bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        unsigned length = month == 2 ? 28U + is_leap : 30 + (month + month / 8) % 2;
        if (days < length)
            break;
        days -= length;
        year += month == 12;
        month = month % 12 + 1;
    }
    selprof_append_number(text, (year * 100 + month) * 100 + days + 1, 8);
    selprof_append(text, "-");
    seconds %= DAY;
    selprof_append_number(text, seconds / 3600 * 10000 + seconds / 60 % 60 * 100 + seconds % 60, 6);
}

static long open_folder(long parent, const char *name, int flags)
{
    return KERNEL(openat, parent, name, O_PATH | O_DIRECTORY | O_CLOEXEC | flags);
}

/* Make the name that ends the path with `make`, adding a number for as long as it is taken. */
static long make_new(long parent, struct text *path, size_t name, const char *suffix,
                     long (*make)(long parent, const char *name))
{
    size_t base_length = path->length;
    long result = -EEXIST;
    for (unsigned number = 1; result == -EEXIST && number <= MAX_NAME_SUFFIX; number++) {
        path->length = base_length;
        if (number > 1) {
            selprof_append(path, ".");
            selprof_append_number(path, number, 1);
        }
        selprof_append(path, suffix);
        result = path->length < path->capacity ? make(parent, path->bytes + name) : -ENAMETOOLONG;
    }
    KERNEL(close, parent);
    return result;
}

static long make_folder(long parent, const char *name)
{
    long error = KERNEL(mkdirat, parent, name, selprof_is_privileged() ? 0755 : 0777);
    return error ? error : open_folder(parent, name, O_NOFOLLOW);
}

/* The file is part of the process's memory, so nobody else may write to it. */
static long make_file(long parent, const char *name)
{
    return KERNEL(openat, parent, name, O_RDWR | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC,
                  selprof_is_privileged() ? 0600 : 0644);
}

/* The first process of a rank claims the rank by writing its launch's id into a hidden file. A
 * later job of the same name finds another id there. */
static long claim_rank(long run, const struct job *job)
{
    char name[sizeof ".rank4294967295"];
    struct text text = {name, sizeof name, 0};
    selprof_append(&text, ".rank");
    selprof_append_number(&text, job->rank.number, 1);
    long claim = KERNEL(openat, run, name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (claim < 0)
        return claim;
    uint64_t launch_id = job->launch_id;
    long result = KERNEL(read, claim, &launch_id, sizeof launch_id);
    if (!result)
        result = selprof_without_signal(KERNEL(write, claim, &launch_id, sizeof launch_id));
    KERNEL(close, claim);
    return result < 0 ? result : launch_id == job->launch_id ? 0 : -EEXIST;
}

static long share_folder(long parent, const char *name)
{
    long opened = open_folder(parent, name, O_NOFOLLOW);
    if (opened == -ENOENT && (opened = make_folder(parent, name)) == -EEXIST)
        opened = open_folder(parent, name, O_NOFOLLOW);
    return opened;
}

static long join_job(long parent, const char *name)
{
    long run = share_folder(parent, name);
    long error = run >= 0 && selprof_job()->launch_id ? claim_rank(run, selprof_job()) : 0;
    if (error)
        KERNEL(close, run);
    return error ? error : run;
}

static long make_default_folder(long base, struct text *path, uint64_t unix_ns)
{
    selprof_append(path, SELPROF_DEFAULT_FOLDER);
    /* Whoever starts a privileged program chooses its directory, and must not gain by that. */
    if (selprof_is_privileged() && KERNEL(faccessat, AT_FDCWD, ".", W_OK))
        return -EACCES;
    long parent = share_folder(base, SELPROF_DEFAULT_FOLDER);
    if (parent < 0)
        return parent;
    selprof_append(path, "/");
    size_t name = path->length;
    if (selprof_job()->name[0]) {
        selprof_append(path, selprof_job()->name);
        return make_new(parent, path, name, "", join_job);
    }
    /* A privileged program uses no folder that it has not made. */
    bool is_named = run_name.pid && !selprof_is_privileged();
    append_date(path, (is_named ? run_name.unix_ns : unix_ns) / BILLION);
    selprof_append(path, "-");
    selprof_append_number(path, is_named ? run_name.pid : KERNEL(getpid), 1);
    if (is_named) { /* containers reuse process ids */
        selprof_append(path, "-");
        selprof_append_number(path, run_name.unix_ns % BILLION, 9);
    }
    return make_new(parent, path, name, "", is_named ? share_folder : make_folder);
}

static long make_chosen_folder(struct text *path, const char *chosen)
{
    selprof_append(path, chosen);
    if (path->length >= path->capacity)
        return -ENAMETOOLONG;
    long opened = open_folder(AT_FDCWD, path->bytes, 0);
    if (opened != -ENOENT)
        return opened;
    long error = KERNEL(mkdirat, AT_FDCWD, path->bytes, 0777);
    for (size_t end = 1; error == -ENOENT && end <= path->length; end++) {
        char next = path->bytes[end];
        path->bytes[end] = '\0';
        long made = next == '/' || !next ? KERNEL(mkdirat, AT_FDCWD, path->bytes, 0777) : -EEXIST;
        path->bytes[end] = next;
        if (!next || (made && made != -EEXIST))
            error = made;
    }
    return error && error != -EEXIST ? error : open_folder(AT_FDCWD, path->bytes, 0);
}

/* Only a folder of the user's own: whoever starts a program must not choose where it writes. */
static long join_ancestor(struct text *path)
{
    LARGE static struct stat64 status;
    long opened =
        selprof_find_ancestors_run(path) ? open_folder(AT_FDCWD, path->bytes, 0) : -ENOENT;
    if (opened >= 0 && !KERNEL(fstat, opened, &status) && status.st_uid == (uid_t)KERNEL(geteuid))
        return opened;
    if (opened >= 0)
        KERNEL(close, opened);
    path->length = 0;
    return -ENOENT;
}

static long open_run_folder(uint64_t unix_ns)
{
    if (folder[0])
        return folder_error
                   ? folder_error
                   : open_folder(AT_FDCWD, folder, selprof_is_privileged() ? O_NOFOLLOW : 0);
    const struct job *job = selprof_job();
    const char *chosen = selprof_environment(SELPROF_OUT_VARIABLE);
    if (!chosen && job->rank.job)
        chosen = selprof_environment(SELPROF_FORWARDED_OUT_VARIABLE);
    struct text path = {folder, sizeof folder, 0};
    long joined =
        chosen || job->name[0] || selprof_is_privileged() ? -ENOENT : join_ancestor(&path);
    if (joined >= 0)
        return joined;
    long base = AT_FDCWD;
    /* A wrapper or a rank may have changed directory. A container may lack the first one. */
    if (!chosen && job->directory && !KERNEL(faccessat, AT_FDCWD, job->directory, W_OK)) {
        base = open_folder(AT_FDCWD, job->directory, 0);
        selprof_append(&path, job->directory);
        selprof_append(&path, "/");
    } else if (!chosen || chosen[0] != '/') {
        long size = KERNEL(getcwd, folder, sizeof folder);
        path.length = size > 2 ? size - 1 : 0;
        selprof_append(&path, size > 0 ? "/" : "./");
    }
    long opened =
        chosen ? make_chosen_folder(&path, chosen) : make_default_folder(base, &path, unix_ns);
    if (base >= 0)
        KERNEL(close, base);
    folder_error = opened < 0 ? opened : 0;
    return opened;
}

void selprof_append_file_prefix(struct text *name, const char *program)
{
    selprof_append(name, program);
    if (selprof_rank()->job) {
        selprof_append(name, ".rank");
        selprof_append_number(name, selprof_rank()->number, 1);
    }
    selprof_append(name, ".");
}

long selprof_create_file(const char *program, uint64_t unix_ns, struct text *path)
{
    /* Privileged by a group or capability, the program would own its file in its user's name. */
    long parent = selprof_is_privileged() && KERNEL(getuid) == KERNEL(geteuid)
                      ? -EPERM
                      : open_run_folder(unix_ns);
    selprof_append(path, folder[0] ? folder : SELPROF_DEFAULT_FOLDER);
    if (parent < 0)
        return parent;
    selprof_append(path, "/");
    size_t name = path->length;
    selprof_append_file_prefix(path, program);
    selprof_append_number(path, KERNEL(getpid), 1);
    return make_new(parent, path, name, SELPROF_SUFFIX, make_file);
}
