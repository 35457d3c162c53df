/* What the files of the Linux port share. */
#ifndef SELPROF_RUNTIME_LINUX_SYSTEM_H
#define SELPROF_RUNTIME_LINUX_SYSTEM_H

#include <sys/types.h>

#include "runtime/hosted/contexts.h"

#define SIX_WORDS(a, b, c, d, e, f, ...) \
    (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f)
#define PADDED(...) SIX_WORDS(__VA_ARGS__ __VA_OPT__(, ) 0, 0, 0, 0, 0, 0, 0)
#define KERNEL(name, ...) selprof_ask_kernel(SYS_##name, PADDED(__VA_ARGS__))
#define IS_ALLOWED(name, ...) selprof_would_allow(NULL, SYS_##name, PADDED(__VA_ARGS__))
#define WOULD_ALLOW(filter, name, ...) selprof_would_allow(filter, SYS_##name, PADDED(__VA_ARGS__))
#define LIBC(function, first, second) \
    call_for_word((void (*)(void))(function), (long)(first), (long)(second))

/* Since Linux 5.9, with one number on all machines. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif

/* Of what pthread_self points at, in any glibc. */
enum { WORDS_IN_EVERY_DESCRIPTOR = 224 };

#define BILLION UINT64_C(1000000000)

static inline long call_for_word(void (*function)(void), long first, long second)
{
    return (long)selprof_call_libc(function, first, second);
}

/* An address in the upper half of 32 bits is negative too. */
static inline bool has_failed(long result)
{
    enum { LAST_ERRNO = 4095 };
    return result < 0 && result >= -LAST_ERRNO;
}

/* With 32 bits, unsigned seconds last until 2106. */
static inline uint64_t ns_of(struct timespec time)
{
    return (unsigned long)time.tv_sec * BILLION + time.tv_nsec;
}

static inline uint64_t ns_at_rate(uint64_t ticks, uint64_t ns_per_tick)
{
    const uint64_t one = UINT64_C(1) << SELPROF_FRACTION_BITS;
    return ticks / one * ns_per_tick + ticks % one * ns_per_tick / one;
}

#pragma GCC visibility push(hidden)

/* filters.c: a system call, unless a seccomp filter of the program's would refuse it. A failure is
 * a negative errno, and -ENOSYS for such a call. */
long selprof_ask_kernel(long number, long a, long b, long c, long d, long e, long f);
/* Whether the program's filters allow it. A new filter, unless it is NULL, is asked too. */
struct filter;
bool selprof_would_allow(const struct filter *filter, long number, long a, long b, long c, long d,
                         long e, long f);
/* A copy of a filter that is about to be installed, or one like the strict mode; or NULL. It is
 * then dropped or obeyed. */
struct sock_fprog;
struct filter *selprof_copy_filter(const struct sock_fprog *program);
struct filter *selprof_strict_filter(void);
void selprof_drop_filter(struct filter *filter);
void selprof_obey_filter(struct filter *filter);

/* Whether the program has given an address that the kernel could read. */
bool selprof_is_readable(const void *start, size_t size);

/* Not so in the child of a vfork, or of a fork that the runtime did not see. */
static inline bool is_own_process(void)
{
    long pid = KERNEL(getpid);
    return pid < 0 || (uint32_t)pid == selprof_profile->pid;
}

/* text.c: a string in a fixed buffer. `length` goes on counting past the end. */
struct text {
    char *bytes;
    size_t capacity, length;
};
void selprof_append(struct text *text, const char *string);
void selprof_append_number(struct text *text, uint64_t number, int least_digits);
/* What follows `prefix` in the string; or NULL. */
const char *selprof_after(const char *string, const char *prefix);
uint32_t selprof_number_at(const char *string); /* 0 for NULL */

/* proc.c, with the lock held. The path lasts until the next call. */
const char *selprof_proc_path(uint32_t pid, const char *file);
/* Gives the length, before the zero byte that it adds; or an error. */
long selprof_read_file(const char *path, char *bytes, size_t capacity);
/* These need no lock. They give 0 once all bytes are through, or an error. */
long selprof_write_all(long file, const void *bytes, size_t size);
long selprof_read_all(long file, void *bytes, size_t size);

/* code.c. It is set before anything is patched, as the listener cannot ask libc. */
extern uintptr_t selprof_page_size;

/* helpers.c */
void selprof_leave_sign_for_helpers(void);
bool selprof_find_ancestors_run(struct text *folder);

/* warn.c: say once, on standard error, why calls are not being recorded. */
void selprof_warn(const char *path, long error);
/* The same, of standby probes. The error may be 0. Needs no lock. */
void selprof_warn_of_switches(const char *trouble, const char *subject, long error);
/* Take back the signal that came with a failed write, while signals are blocked. */
long selprof_without_signal(long result);

/* lock.c */
void selprof_reset_lock(void);
/* For what the handler of SIGBUS shares. Its holder has signals blocked, and cannot fault. */
void selprof_take_short_lock(void);
void selprof_drop_short_lock(void);
bool selprof_try_lock(void); /* with signals blocked, as they stay after port_unlock() */

/* clock.c */
void selprof_choose_clock(void);
uint64_t selprof_kernel_ns(clockid_t clock); /* 0 if it cannot be read */
uint64_t selprof_unix_ns(void);
void selprof_update_clock_rate(struct selprof_header *header);
struct instant {
    uint64_t ticks, ns;
};
struct instant selprof_read_clocks(void);
/* The cycle counter may no longer be read. The system's clock goes on from that instant. */
void selprof_give_up_cycles(struct instant last);

/* folder.c: name the run before it has a folder, so that the children forked until then share it.
 */
void selprof_name_run(void);

/* folder.c: create this process's file in the run's folder. Gives its descriptor or an error,
 * and its absolute path either way. */
long selprof_create_file(const char *program, uint64_t unix_ns, struct text *path);
/* What the names of all of the program's files begin with, in this rank. */
void selprof_append_file_prefix(struct text *name, const char *program);
/* By setuid, setgid or file capabilities. */
bool selprof_is_privileged(void);
/* NULL in a privileged program. */
const char *selprof_environment(const char *name);

/* job.c: as the launcher's variables told it at the first call. */
const struct selprof_rank *selprof_rank(void);

/* archiving.c: with the lock held, once a file has been added to the run. */
void selprof_archive_ended_files(const char *program);

/* storage.c */
void selprof_trim_file(void); /* with the lock held */

/* full_disk.c: find out what kind of disk a new file is on; and selprof_map(), ready for that disk
 * to fill. */
void selprof_inspect_disk(long file);
struct layout;
long selprof_map_guarded(long file, const struct layout *layout);

/* privileges.c: the process may be about to lose the means to grow its file, or to make its
 * children's. If it has not, it keeps no descriptor afterwards. */
struct change {
    const struct filter *filter; /* that is to be installed; or NULL */
    bool sets_mounts;            /* a later mount may then hide the file */
    bool sets_size_limit;
    uint64_t size_limit;
};
void selprof_before_privilege_change(struct change change);
void selprof_after_privilege_change(void);

/* cpu_time.c. The process had used `earlier_ns` before that which the profile is to count. */
void selprof_begin_process_cpu(uint64_t earlier_ns);
void selprof_note_process_cpu(void);
uint64_t selprof_own_cpu_ns(void);
/* The calling thread has worked for the runtime since that reading. Gives a new one. */
uint64_t selprof_note_upkeep(uint64_t since_cpu_ns);
/* The thread is ending, and the next may get the same handle. */
void selprof_forget_handle(struct thread *thread);

/* metrics.c: the calling thread is ending. */
void selprof_close_events(void);

/* thread_variables.c */
void selprof_prepare_variables(void);

/* threads.c */
void selprof_prepare_threads(void);
bool selprof_sees_threads_end(void);
/* Take the calling thread's name, or that of all, from the kernel. The second needs the lock. */
void selprof_read_own_name(void);
void selprof_read_thread_names(void);
/* The program has given this name to the thread with this pthread_t. */
void selprof_name_thread(uint64_t handle, const char *name);

/* process.c */
void selprof_begin_process(void);
void selprof_end_process(void);
struct thread_variables;
bool selprof_is_forking(const struct thread_variables *thread);
void selprof_before_fork(void);
void selprof_after_fork_in_parent(void);
void selprof_after_fork_in_child(void);

/* wrappers/real.c, in the shared library: the `syscall` that is not its own. */
void (*selprof_libc_syscall(void))(void);

/* detach.c, in a raw thread: give up what it need not share with the program. The listener has
 * taken its descriptors before. Both give the `state_file` of raw_threads.h, or a negative number.
 */
long selprof_detach_sampler(void);
long selprof_detach_listener(void);
/* Name the thread, and give it an empty table of descriptors. */
bool selprof_take_own_descriptors(void);
/* In the thread that has just started it: see that a real-time thread cannot starve it. */
void selprof_place_sampler(long tid);

/* sampler.c. It does not run during a pause. Once dismissed, it is gone until a probe needs it. */
void selprof_pause_sampler(void);
void selprof_resume_sampler(void);
void selprof_dismiss_sampler(void);
void selprof_forget_sampler(void);

/* listener.c. It does not run during a pause either. */
void selprof_start_listener(void);
void selprof_pause_listener(void);
void selprof_resume_listener(void);
/* The calling thread is about to end, and may be the program's last. */
void selprof_alert_listener(void);
/* No probe is switched between these, so that a child's code is whole. The first needs the lock. */
void selprof_hold_listener_for_fork(void);
void selprof_release_listener(bool is_child);

#pragma GCC visibility pop

#endif
