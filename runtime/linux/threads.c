/* The program's threads: their beginning, their end and their names. */
#include <errno.h>
#include <pthread.h>
#include <sys/prctl.h>

#include "runtime/hosted/meters.h"
#include "runtime/hosted/open_calls.h"
#include "runtime/hosted/waits.h"
#include "runtime/linux/system.h"

/* glibc calls calloc for the value of any later key. */
enum { KEYS_WITHOUT_MALLOC = 32 };

static pthread_key_t end_of_thread = KEYS_WITHOUT_MALLOC;

void port_read_thread_name(char name[SELPROF_THREAD_NAME])
{
    KERNEL(prctl, PR_GET_NAME, name);
}

void selprof_read_own_name(void)
{
    if (running_thread && is_own_process())
        port_read_thread_name(running_thread->recorded.name);
}

static void set_name(struct thread *thread, const char *name)
{
    char copy[sizeof thread->recorded.name] = {0};
    selprof_append(&(struct text){copy, sizeof copy, 0}, name);
    selprof_copy(thread->recorded.name, copy, sizeof copy);
}

void selprof_name_thread(uint64_t handle, const char *name)
{
    if (running_thread && running_thread->handle == handle) {
        set_name(running_thread, name);
        return;
    }
    /* Under the lock, the thread either has its record or has yet to ask for its name. */
    port_lock();
    struct thread *thread;
    for (selprof_offset next = selprof_profile ? selprof_profile->threads : 0; next;
         next = thread->recorded.older) {
        thread = at(next);
        if (thread->handle == handle)
            set_name(thread, name);
    }
    port_unlock();
}

/* A name can also be written to /proc, which no wrapper sees. */
void selprof_read_thread_names(void)
{
    selprof_read_own_name();
    struct thread *thread;
    for (selprof_offset next = selprof_profile->threads; next; next = thread->recorded.older) {
        thread = at(next);
        char name[sizeof thread->recorded.name + 1];
        char bytes[sizeof "/proc/self/task/4294967295/comm"];
        struct text path = {bytes, sizeof bytes, 0};
        selprof_append(&path, "/proc/self/task/");
        selprof_append_number(&path, thread->recorded.tid, 1);
        selprof_append(&path, "/comm");
        long length = thread->handle && thread != running_thread
                          ? selprof_read_file(bytes, name, sizeof name)
                          : 0;
        if (length > 0) {
            name[length - 1] = '\0'; /* the line's end */
            set_name(thread, name);
        }
    }
}

bool selprof_sees_threads_end(void)
{
    return end_of_thread < KEYS_WITHOUT_MALLOC;
}

void port_adopt_thread(struct thread *thread)
{
    /* A vfork child borrows the storage of a thread whose number it cannot learn. */
    thread->recorded.tid = is_own_process() ? (uint32_t)KERNEL(gettid) : selprof_profile->pid;
    thread->handle = (uintptr_t)LIBC(pthread_self, 0, 0);
    LIBC(selprof_begin_process, 0, 0);
    selprof_begin_checks(thread, port_thread_cpu_ns(thread));
    if (selprof_sees_threads_end())
        LIBC(pthread_setspecific, end_of_thread, thread);
}

bool port_thread_is_gone(const struct thread *thread)
{
    return KERNEL(tgkill, selprof_profile->pid, thread->recorded.tid, 0) == -ESRCH;
}

static void end_thread(void *thread)
{
    selprof_read_own_name();
    end_orphans(running_context);
    selprof_forget_handle(thread);
    step_meters(0, METERS_STOP | METERS_SKIP_COUNTER);
    selprof_close_events();
    selprof_end_thread();
    selprof_note_cpu(thread, port_thread_cpu_ns(thread));
}

/* glibc keeps the values of the first keys in the thread's descriptor. */
bool port_new_thread_word(struct thread_word *word)
{
    LIBC(selprof_begin_process, 0, 0); /* the key for the thread's end comes first */
    pthread_key_t key;
    if ((int)LIBC(pthread_key_create, &key, NULL))
        return false;
    const uintptr_t *words = at_address((uintptr_t)LIBC(pthread_self, 0, 0));
    uintptr_t marker = ~(uintptr_t)word;
    int index = WORDS_IN_EVERY_DESCRIPTOR;
    if (key < KEYS_WITHOUT_MALLOC) {
        LIBC(pthread_setspecific, key, marker);
        for (index = 0; index < WORDS_IN_EVERY_DESCRIPTOR && words[index] != marker; index++)
            continue;
        LIBC(pthread_setspecific, key, NULL);
    }
    if (index == WORDS_IN_EVERY_DESCRIPTOR) {
        LIBC(pthread_key_delete, key, 0);
        return false;
    }
    *word = (struct thread_word){(const char *)&words[index] - port_thread_pointer(), key};
    return true;
}

/* libc empties the words as the thread ends. A later value would pass to the stack's next thread.
 */
void port_set_thread_word(struct thread_word word, uintptr_t value)
{
    LIBC(pthread_setspecific, word.key, !running_thread || running_thread->handle ? value : 0);
}

void selprof_prepare_threads(void)
{
    pthread_key_create(&end_of_thread, end_thread);
}
