/* Switching the standby probes of a module as it is loaded. */
#include "runtime/linux/standby.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "abi/catalog.h"
#include "runtime/hosted/modules.h"

struct standby_choice selprof_choice;

/* A file of any kind, as a catalog entry: the kind, the path and the text. */
static long read_selection(const char *path, struct bytes *entry)
{
    enum { CAPACITY = 65 << 20, LARGEST_PAGE_SIZE = 65536 }; /* untouched pages cost nothing */
    long file = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file < 0)
        return file;
    struct text text = {port_private_memory(CAPACITY), CAPACITY, 0};
    long count = text.bytes ? 0 : -ENOMEM;
    if (text.bytes) {
        selprof_append(&text, (const char[]){SELPROF_ENTRY_SELECTION, '\0'});
        selprof_append(&text, path);
        text.length++;
        while ((count = KERNEL(read, file, text.bytes + text.length, CAPACITY - 1 - text.length)) >
               0)
            text.length += count;
        size_t used = round_up(text.length + 1, LARGEST_PAGE_SIZE);
        KERNEL(munmap, text.bytes + used, CAPACITY - used);
    }
    KERNEL(close, file);
    *entry = (struct bytes){text.bytes, text.length + 1};
    return count;
}

/* "5", "5%" or "2.5", in thousandths. */
static uint32_t budget_of(const char *percentage)
{
    uint32_t budget = selprof_number_at(percentage) * 10;
    while (percentage && *percentage >= '0' && *percentage <= '9')
        percentage++;
    if (percentage && percentage[0] == '.' && percentage[1] >= '0' && percentage[1] <= '9')
        budget += percentage[1] - '0';
    return budget;
}

/* With the lock held. */
static void read_environment(void)
{
    const char *path = SETTING(SELPROF_SELECT_VARIABLE);
    const char *percentage = path ? NULL : SETTING(SELPROF_SURVEY_VARIABLE);
    long error = path ? read_selection(path, &selprof_choice.selection) : 0;
    selprof_choice.survey_budget = budget_of(percentage);
    if (error) {
        selprof_warn_of_switches("cannot read " SELPROF_SELECT_VARIABLE "=", path, error);
        free_bytes(selprof_choice.selection);
        selprof_choice.selection = (struct bytes){NULL, 1};
    } else if (percentage && !selprof_choice.survey_budget) {
        selprof_warn_of_switches(SELPROF_SURVEY_VARIABLE " must be a percentage, such as 5%", "",
                                 0);
    }
}

/* Whether the selection has anything but blanks and comments. */
static bool has_rules(struct bytes entry)
{
    const char *text = entry.start;
    while (text && *text++)
        continue;
    for (bool in_comment = false; text && *text; text++) {
        in_comment = *text == '#' || (in_comment && *text != '\n' && *text != '\r');
        if (!in_comment && (unsigned char)*text > ' ')
            return true;
    }
    return false;
}

/* Reports then list the rules that matched nothing. */
static void record_selection(void)
{
    static struct selprof_module module;
    module.catalog = selprof_choice.selection.start;
    module.catalog_end = module.catalog + selprof_choice.selection.size;
    SELPROF_SYMBOL(load)(&module);
}

/* The lock is held, and is given up while the command runs. */
static int follow_selection(struct selprof_standby_module *module, bool is_first)
{
    uint32_t requests = selprof_choice.requests;
    long question = selprof_write_question(module);
    port_unlock();
    struct bytes switches = {0};
    bool is_answered = selprof_ask_command(question, module, is_first, &switches);
    if (is_answered && is_first)
        record_selection();
    port_lock();
    int error = 0;
    /* A request that came meanwhile has switched this module too. */
    if (is_answered && requests == selprof_choice.requests) {
        error = selprof_set_switches(module, (const struct selprof_switch *)switches.start,
                                     switches.size / sizeof(struct selprof_switch));
        selprof_record_standby_module(module);
    }
    free_bytes(switches);
    return error;
}

void port_choose_switches(struct selprof_standby_module *module)
{
    int kept_errno = errno;
    selprof_page_size = LIBC(getauxval, AT_PAGESZ, 0);
    port_lock();
    bool is_first = !selprof_choice.loads++;
    if (is_first) {
        selprof_name_run();
        read_environment();
    }
    int error = 0;
    if (has_rules(selprof_choice.selection))
        error = follow_selection(module, is_first);
    else if (selprof_choice.survey_budget)
        error = selprof_start_survey(module, selprof_choice.survey_budget);
    else if (!selprof_choice.selection.size)
        error = selprof_set_switches(module, module->starts, module->starts_end - module->starts);
    selprof_record_switches(module);
    port_unlock();
    if (error)
        selprof_warn_of_switches("the system does not let this program change its code", "",
                                 -error);
    if (is_first)
        selprof_start_listener();
    errno = kept_errno;
}
