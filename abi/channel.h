/* How the command tells a process which standby probes to switch on. The runtime knows no rules:
 * it shows its catalogs, and the command answers with a list of struct selprof_switch.
 *
 * A selection travels as one catalog entry of the kind SELPROF_ENTRY_SELECTION.
 *
 * When a module is loaded, the runtime runs `selprof select --for-runtime`. Its standard input is a
 * file with the selection and then the module's catalog. It appends the switches, and then their
 * number as a uint64_t.
 *
 * A running process has a thread, the *listener*, with a memfd of this name in a descriptor table
 * of its own. The command opens it under /proc/PID/task, locks it with flock(), writes a request,
 * raises `asked` and `doorbell`, and waits until `answered` equals `asked`. Both are futexes. */
#ifndef SELPROF_ABI_CHANNEL_H
#define SELPROF_ABI_CHANNEL_H

#include <stdint.h>

#define SELPROF_SELECT_VARIABLE "SELPROF_SELECT"
#define SELPROF_SURVEY_VARIABLE "SELPROF_SURVEY"   /* the budget, as a percentage */
#define SELPROF_COMMAND_VARIABLE "SELPROF_COMMAND" /* the path of the command */
#define SELPROF_FORWARDED "OMPI_"                  /* before a name, mpirun passes it on */

#define SELPROF_RESOLVE_OPTION "for-runtime"
#define SELPROF_CHANNEL_NAME "selprof-channel-1"

enum selprof_request {
    SELPROF_REQUEST_CATALOGS = 1, /* the answer has those of all standby modules */
    SELPROF_REQUEST_SWITCH /* the request has a selection, which may be empty, and switches */
};

/* What a request or an answer has follows it in the file. */
struct selprof_channel {
    uint32_t doorbell, asked, answered;
    uint32_t request;
    uint32_t error; /* the answer's errno; EAGAIN if `loads` is out of date */
    uint32_t loads; /* how many modules had been loaded when the catalogs were written */
    uint64_t catalog_size;
    uint64_t switch_count;
};

#endif
