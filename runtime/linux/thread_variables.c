/* Where each thread's variables lie. Nothing here reads dynamic thread-local storage, which libc
 * would allocate with malloc. */
#include <pthread.h>

#include "runtime/hosted/contexts.h"
#include "runtime/linux/system.h"

#define FIRST_VALUES                   \
    {                                  \
        .context = &selprof_no_context \
    }

EXPORTED __thread struct thread_variables SELPROF_SYMBOL(context) = FIRST_VALUES;

struct thread_variables selprof_no_variables = FIRST_VALUES;
intptr_t selprof_variables_offset;
struct thread_word selprof_context_word;

#ifdef SELPROF_SHARED
/* A name for their second word, by which a machine may tell an offset from a pointer. */
__asm__(".globl selprof_second_variable\n\t.hidden selprof_second_variable\n\t"
        ".set selprof_second_variable, " SELPROF_SYMBOL_NAME(context) " + 8");
#define find_static_offset selprof_find_static_tls
#else
static intptr_t find_static_offset(void)
{
    extern __thread struct thread_variables in_program __asm__(SELPROF_SYMBOL_NAME(context))
        __attribute__((tls_model("initial-exec")));
    return (char *)&in_program - port_thread_pointer();
}
#endif

/* The table has an entry for each thread pointer. libc gives an ended thread's to a later one. */
struct entry {
    struct thread_variables variables;
    const char *thread_pointer;
    clockid_t owner;
    struct entry *older;
};

enum { CHAINS = 1021 };
LARGE static struct entry *chains[CHAINS];

/* It stands for the thread's id, and takes no system call. */
static clockid_t own_clock(void)
{
    clockid_t clock = 0;
    pthread_getcpuclockid(pthread_self(), &clock);
    return clock;
}

static struct entry **own_chain(void)
{
    return &chains[(uintptr_t)port_thread_pointer() % CHAINS];
}

static struct entry *find_entry(void)
{
    struct entry *entry = __atomic_load_n(own_chain(), __ATOMIC_ACQUIRE);
    while (entry && entry->thread_pointer != port_thread_pointer())
        entry = entry->older;
    return entry;
}

static struct entry *new_entry(void)
{
    struct entry *entry = port_private_memory(sizeof *entry);
    if (!entry)
        return NULL;
    *entry = (struct entry){.variables = FIRST_VALUES, .thread_pointer = port_thread_pointer()};
    while (!__atomic_compare_exchange_n(own_chain(), &entry->older, entry, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return entry;
}

/* Ids come round again, and by then the record may be another thread's. */
static bool is_own(struct entry *entry)
{
    clockid_t owner = (clockid_t)LIBC(own_clock, 0, 0);
    if (selprof_is_forking(&entry->variables)) {
        entry->owner = owner; /* the child has a new id */
        return true;
    }
    const struct thread *thread = entry->variables.thread;
    return entry->owner == owner && (!thread || thread->variables == &entry->variables);
}

static struct thread_variables *variables_in_table(void)
{
    struct entry *entry = find_entry();
    if (entry && is_own(entry))
        return &entry->variables;
    /* Look again, as a handler may have made the entry meanwhile, or forked. */
    uint64_t signal_mask = port_block_signals();
    if (((entry = find_entry()) || (entry = new_entry())) && !is_own(entry)) {
        entry->variables = (struct thread_variables)FIRST_VALUES;
        entry->owner = (clockid_t)LIBC(own_clock, 0, 0);
    }
    port_restore_signals(signal_mask);
    if (entry)
        return &entry->variables;
    if (selprof_profile)
        set_profile_flag(SELPROF_PROFILE_INCOMPLETE);
    return &selprof_no_variables;
}

struct thread_variables *port_find_variables(void)
{
    intptr_t offset = find_static_offset();
    if (!offset)
        return variables_in_table();
    selprof_context_word.tls_offset =
        offset + (intptr_t)offsetof(struct thread_variables, cached_context);
    selprof_variables_offset = offset;
    return (struct thread_variables *)(port_thread_pointer() + offset);
}

void selprof_prepare_variables(void)
{
    port_find_variables();
    if (!selprof_variables_offset)
        port_new_thread_word(&selprof_context_word);
}

void port_cache_context(struct thread_variables *own, uintptr_t distance)
{
    own->cached_context = distance;
    if (!selprof_variables_offset && selprof_context_word.tls_offset)
        port_set_thread_word(selprof_context_word, distance);
}
