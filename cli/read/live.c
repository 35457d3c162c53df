#include "cli/read/live.h"

#include <math.h>
#include <sys/stat.h>
#include <time.h>

#define NS_PER_US 1000

/* A main thread that has ended shows no mappings, but the other threads do. */
static char *read_maps(uint32_t pid, GError **error)
{
    g_autofree char *maps = g_strdup_printf("/proc/%u/maps", pid), *text = NULL;
    if (!g_file_get_contents(maps, &text, NULL, error))
        return NULL;
    g_autofree char *tasks = g_strdup_printf("/proc/%u/task", pid);
    g_autoptr(GDir) threads = *text ? NULL : g_dir_open(tasks, 0, NULL);
    for (const char *tid; threads && (tid = g_dir_read_name(threads));) {
        g_autofree char *path = g_build_filename(tasks, tid, "maps", NULL), *own = NULL;
        if (g_file_get_contents(path, &own, NULL, NULL) && *own)
            return g_steal_pointer(&own);
    }
    return g_steal_pointer(&text);
}

/* The paths of the profiles that the process has mapped for writing; NULL on failure. */
static GPtrArray *mapped_profiles(uint32_t pid, GError **error)
{
    g_autofree char *text = read_maps(pid, error);
    if (!text)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *mode = strchr(*line, ' '), *start = strchr(*line, '/');
        if (!start || !g_str_has_prefix(mode, " rw-s") || !g_str_has_suffix(start, SELPROF_SUFFIX))
            continue;
        g_auto(GStrv) pieces = g_strsplit(start, "\\012", -1); /* all that the kernel escapes */
        g_ptr_array_add(paths, g_strjoinv("\n", pieces));
    }
    return paths;
}

char *live_profile_of(uint32_t pid, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) paths = mapped_profiles(pid, &cause);
    if (paths && paths->len)
        return g_strdup(paths->pdata[0]);
    if (paths)
        fail(error,
             "process %u writes no profile: it was not built with $(selprof flags FILE), has "
             "called no selected function yet, or its profile was deleted",
             pid);
    else if (g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        fail(error, "there is no process %u; for a folder of that name, write ./%u", pid, pid);
    else
        fail(error, "%s; run as the process's user, or name its run's folder", cause->message);
    return NULL;
}

static bool is_same_file(const char *left, const char *right)
{
    struct stat one, other;
    return !stat(left, &one) && !stat(right, &other) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* The process's number alone would be fooled by an exec, a reused number or a copy of the file. */
static enum liveness find_liveness(const struct profile *profile)
{
    const struct selprof_header *header = &profile->header;
    if (header->flags & SELPROF_PROFILE_EXITED)
        return LIVENESS_ENDED;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) paths = mapped_profiles(header->pid, &cause);
    for (guint index = 0; paths && index < paths->len; index++)
        if (is_same_file(paths->pdata[index], profile->path))
            return LIVENESS_RUNNING;
    bool hidden = cause && !g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOENT);
    return hidden || !g_str_equal(header->host, g_get_host_name()) ? LIVENESS_UNKNOWN
                                                                   : LIVENESS_ENDED;
}

/* Reads the clock that the profile uses. Fails if this processor lacks it, as under an emulator. */
static bool read_clock(uint32_t profile_flags, uint64_t *ticks)
{
    switch (profile_flags & (SELPROF_PROFILE_TSC | SELPROF_PROFILE_CNTVCT)) {
    case 0:
        *ticks = g_get_monotonic_time() * NS_PER_US;
        return true;
#if defined __x86_64__
    case SELPROF_PROFILE_TSC:
        *ticks = __builtin_ia32_rdtsc();
        return true;
#elif defined __aarch64__
    case SELPROF_PROFILE_CNTVCT:
        __asm__ volatile("mrs %0, cntvct_el0" : "=r"(*ticks));
        return true;
#endif
    default:
        return false;
    }
}

/* The process's own clock, where we can read it too. Its recorded rate may be 0.1% off, so going
 * by the time of day adds up to 4 s to an open call for each hour of the process's age. */
static uint64_t ticks_now(const struct selprof_header *header)
{
    const uint64_t one = UINT64_C(1) << SELPROF_FRACTION_BITS;
    uint64_t ticks;
    if (read_clock(header->flags, &ticks))
        return ticks;
    double age_ns = (double)g_get_real_time() * NS_PER_US - header->start_unix_ns;
    return header->start + (uint64_t)(MAX(age_ns, 0) * one / header->ns_per_tick);
}

void live_catch_up(struct profile *profile)
{
    profile->liveness = find_liveness(profile);
    if (profile->liveness == LIVENESS_RUNNING)
        profile->header.latest = ticks_now(&profile->header);
}

/* A thread's clock is its process's own to read, but the scheduler shows it to all. */
static uint64_t thread_cpu_ns(uint32_t pid, uint32_t tid)
{
    g_autofree char *path = g_strdup_printf("/proc/%u/task/%u/schedstat", pid, tid), *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_ascii_strtoull(text, NULL, 10) : 0;
}

void live_read_cpu(struct profile *profile)
{
    const struct selprof_header *header = &profile->header;
    if (profile->liveness != LIVENESS_RUNNING || isnan(profile->cpu_ns))
        return;
    clockid_t clock;
    struct timespec used;
    if (!clock_getcpuclockid((pid_t)header->pid, &clock) && !clock_gettime(clock, &used))
        profile->cpu_ns = header->cpu_offset_ns + used.tv_sec * UINT64_C(1000000000) + used.tv_nsec;

    double ns_per_tick = ldexp(MAX(header->ns_per_tick, 1), -SELPROF_FRACTION_BITS);
    g_autoptr(GHashTable) stops = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint index = 0; index < profile->threads->len; index++) {
        struct profile_thread *thread = profile->threads->pdata[index];
        uint64_t cpu_ns = thread_cpu_ns(header->pid, thread->tid);
        if (cpu_ns <= thread->checked_cpu_ns)
            continue;
        thread->cpu_ns = thread->cpu_offset_ns + cpu_ns;
        uint64_t stop =
            thread->checked_at + (uint64_t)((cpu_ns - thread->checked_cpu_ns) / ns_per_tick);
        g_hash_table_insert(stops, GUINT_TO_POINTER(thread->record), g_memdup(&stop, sizeof stop));
    }
    /* A fiber is listed with the thread that first ran it, and may be on another now. */
    for (guint index = 0; index < profile->threads->len; index++) {
        const GPtrArray *stacks = ((struct profile_thread *)profile->threads->pdata[index])->stacks;
        for (guint each = 0; each < stacks->len; each++) {
            struct profile_stack *stack = stacks->pdata[each];
            const uint64_t *stop = g_hash_table_lookup(stops, GUINT_TO_POINTER(stack->runner));
            if (stop)
                stack->ran_until = MAX(stack->ran_until, *stop);
        }
    }
}
