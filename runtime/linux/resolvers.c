/* Ifunc resolvers run while the program is being relocated, before libc has set up the first
 * thread's variables. One that calls a function in another file may reach a probe. */
#include <link.h>
#include <sys/auxv.h>

#include "runtime/hosted/contexts.h"
#include "runtime/linux/system.h"

#if PORT_HAS_INLINE_PROBES && !defined SELPROF_SHARED
/* A static program has no thread pointer yet. It gets one that libc replaces when its turn comes.
 */
static void lend_thread_storage(void)
{
    enum { ROOM_FOR_LIBC = 8192, ALIGNMENT = 4096 };
    if (has_thread_pointer())
        return;
    size_t size = ROOM_FOR_LIBC;
    const ElfW(Phdr) *segments = at_address(getauxval(AT_PHDR));
    for (size_t i = 0; i < getauxval(AT_PHNUM); i++)
        size += segments[i].p_type == PT_TLS ? segments[i].p_memsz + segments[i].p_align : 0;
    size -= size % ALIGNMENT;
    /* The variables lie below the pointer on some machines, and above it on others. */
    char *storage = port_private_memory(2 * size);
    if (storage)
        set_thread_pointer(storage + size);
}
#else
static void lend_thread_storage(void)
{
}
#endif

/* Not in line, or GCC could read the thread pointer before it is set. */
static __attribute__((noinline)) void initialise_context(void)
{
    if (!running_context)
        own_variables()->context = &selprof_no_context;
}

EXPORTED void SELPROF_SYMBOL(enter_resolver)(void)
{
    lend_thread_storage();
    initialise_context();
}

#if PORT_HAS_INLINE_PROBES && defined SELPROF_SHARED
/* A resolver that was compiled without the plugin does not make that call. This library is
 * relocated before those that need it, so a resolver of its own makes it for them. */
static void (*resolve_first(void))(void)
{
    initialise_context();
    return initialise_context;
}

static void resolved_first(void) __attribute__((ifunc("resolve_first")));
__attribute__((used)) static void (*const first_resolved)(void) = resolved_first;
#endif
