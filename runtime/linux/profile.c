/* Opening the profile of a process that was not forked. */
#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include "runtime/hosted/budget.h"
#include "runtime/hosted/calibration.h"
#include "runtime/hosted/waits.h"
#include "runtime/linux/file.h"
#include "runtime/linux/identity.h"

/* Processor time beyond this at the start was not spent on loading the program. It is that of the
 * image before an exec, or of a host that has loaded a library with probes. */
enum { LOADING_NS = 2000000 };

#define MIN_LIMIT (UINT64_C(64) << 10)
#define MAX_LIMIT (UINT64_C(1000) << 20)

/* Fails if the setting makes no sense. */
static bool read_size_limit(void)
{
    const char *text = selprof_environment(SELPROF_SIZE_VARIABLE);
    if (!text)
        return true;
    uint64_t limit = 0;
    for (; *text >= '0' && *text <= '9' && limit <= MAX_LIMIT; text++)
        limit = limit * 10 + (*text - '0');
    for (int i = 0; i < 3 && limit <= MAX_LIMIT; i++) {
        if ((*text | ' ') == "kmg"[i]) {
            limit <<= 10 * (i + 1);
            text += 1 + (text[1] == 'i');
            text += (*text | ' ') == 'b';
            break;
        }
    }
    if (*text || limit < MIN_LIMIT || limit > MAX_LIMIT)
        return false;
    selprof_chosen_limit = limit & ~(PAGE - 1);
    return true;
}

static void name_program(struct text *name)
{
    const char *base = at_address(LIBC(getauxval, AT_EXECFN, 0));
    for (const char *next = base; next && *next; next++) {
        if (*next == '/')
            base = next + 1;
    }
    selprof_append(name, base ? base : "program");
}

static long map_new_file(const char *program)
{
    long file = selprof_create_profile_file(program, selprof_unix_ns(), 0);
    if (file < 0)
        return file;
    long error = selprof_map_guarded(file, NULL);
    if (!error && !port_commit(0, sizeof(struct profile)))
        error = -ENOSPC;
    if (error)
        KERNEL(unlinkat, AT_FDCWD, selprof_file.path, 0);
    else
        selprof_leave_sign_for_helpers();
    KERNEL(close, file);
    return error;
}

bool port_open_profile(void)
{
    LARGE static char program[sizeof selprof_profile->program];
    LARGE static struct utsname system;
    uint64_t own_cpu_ns = selprof_own_cpu_ns();
    uint64_t cpu_ns = selprof_kernel_ns(CLOCK_PROCESS_CPUTIME_ID);
    selprof_choose_clock();
    name_program(&(struct text){program, sizeof program, 0});
    selprof_find_identity();
    bool has_valid_limit = read_size_limit();
    long error = selprof_place_mapping();
    if (error) {
        selprof_warn("a profile", error);
        return false;
    }
    error = has_valid_limit ? map_new_file(program) : -EDOM;
    if (error && !selprof_fall_back_to_memory(error))
        return false;
    if (!error)
        selprof_archive_ended_files(program);

    struct selprof_header *header = (struct selprof_header *)selprof_mapping.memory;
    ((struct profile *)header)->port.identity = selprof_identity;
    header->pid = KERNEL(getpid);
    header->parent_pid = KERNEL(getppid);
    header->rank = *selprof_rank();
    header->start_unix_ns = selprof_unix_ns();
    header->created_unix_ns = selprof_file.created_unix_ns;
    selprof_copy(header->program, program, sizeof program);
    KERNEL(uname, &system);
    selprof_append(&(struct text){header->host, sizeof header->host, 0}, system.nodename);
    header->flags = port_clock_is_cycles() ? CYCLES_FLAG : 0;
    selprof_update_clock_rate(header);
    header->start = header->latest = port_clock();
    selprof_begin_profile(header);
    /* Readers take a profile without processor time for one that could not measure it. */
    selprof_begin_process_cpu(cpu_ns > LOADING_NS ? cpu_ns - LOADING_NS : 0);
    selprof_note_process_cpu();
    selprof_publish_magic(header);
    selprof_update_budget();
    selprof_prepare_waits();
    selprof_calibrate();
    selprof_note_process_cpu();
    selprof_note_upkeep(own_cpu_ns);
    return true;
}
