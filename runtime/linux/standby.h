/* Which standby probes the user wants on. abi/channel.h tells how the command takes part. */
#ifndef SELPROF_RUNTIME_LINUX_STANDBY_H
#define SELPROF_RUNTIME_LINUX_STANDBY_H

#include <errno.h>

#include "abi/channel.h"
#include "runtime/hosted/switches.h"
#include "runtime/linux/system.h"

/* From port_private_memory(). */
struct bytes {
    char *start;
    size_t size;
};

static inline void free_bytes(struct bytes bytes)
{
    if (bytes.start)
        port_free_private_memory(bytes.start, bytes.size);
}

/* The next bytes of a file. Gives 0 or an error; they are to be freed either way. */
static inline long read_bytes(long file, size_t size, struct bytes *bytes)
{
    *bytes = (struct bytes){size ? port_private_memory(size) : NULL, size};
    return size && !bytes->start ? -ENOMEM : selprof_read_all(file, bytes->start, size);
}

#pragma GCC visibility push(hidden)

/* What a module is switched to when it is loaded. All of it needs the lock. */
extern struct standby_choice {
    struct bytes selection; /* a catalog entry; or none */
    uint32_t survey_budget; /* in thousandths; or 0 */
    uint32_t loads;         /* of modules */
    uint32_t requests;      /* that the listener has obeyed */
} selprof_choice;

/* A variable of the environment, by its own name or by that which mpirun passes on. */
#define SETTING(name)                                      \
    (selprof_environment(name) ? selprof_environment(name) \
                               : selprof_environment(SELPROF_FORWARDED name))

/* resolution.c. Begin a question to the command, with the lock held. Gives a descriptor or an
 * error. */
long selprof_write_question(const struct selprof_standby_module *module);
/* Run the command, and close the question. Gives whether `switches` holds the answer, which is an
 * array of struct selprof_switch. The command also names options that need a rebuild, if asked. */
bool selprof_ask_command(long question, const struct selprof_standby_module *module, bool advises,
                         struct bytes *switches);

#pragma GCC visibility pop

#endif
