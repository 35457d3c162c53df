#include "cli/formats/common/board_notes.h"

#include "abi/firmware.h"
#include "cli/model/board.h"

#define LARGEST_BUFFER 524288

static void add(GPtrArray *notes, GString *text)
{
    g_ptr_array_add(notes, g_string_free(text, false));
}

static void note_stop(GPtrArray *notes, const struct board *board)
{
    static const char *const faults[] = {"The board was halted",
                                         NULL,
                                         "An NMI came",
                                         "A HardFault came",
                                         "A MemManage fault came",
                                         "A BusFault came",
                                         "A UsageFault came",
                                         "A SecureFault came"};
    if (!board->stops->len || !faults[board->fault])
        return;
    GString *text = g_string_new(faults[board->fault]);
    for (guint index = 0; index < board->stops->len; index++) {
        const struct board_stop *stop = &g_array_index(board->stops, struct board_stop, index);
        g_string_append_printf(text, index ? ", which had interrupted %s (" : " in %s (",
                               stop->name);
        g_string_append(text, stop->open->len ? "open: " : "no selected function open");
        for (guint each = 0; each < stop->open->len; each++)
            g_string_append_printf(text, each ? " > %s" : "%s",
                                   function_name(stop->open->pdata[each]));
        g_string_append_c(text, ')');
    }
    add(notes, g_string_append_c(text, '.'));
}

static void note_losses(GPtrArray *notes, const struct profile_firmware *firmware)
{
    if (!firmware->lost_calls && !firmware->needed_bytes)
        return;
    GString *text = g_string_new("The profile is incomplete");
    if (firmware->lost_calls)
        g_string_append_printf(text, ": %" G_GUINT64_FORMAT " %s missing", firmware->lost_calls,
                               firmware->lost_calls == 1 ? "call is" : "calls are");
    g_string_append_c(text, '.');
    if (firmware->needed_bytes && firmware->needed_bytes <= LARGEST_BUFFER)
        g_string_append_printf(
            text,
            " The firmware's buffer was full: give SELPROF_FIRMWARE %" G_GUINT64_FORMAT
            " bytes, or select fewer functions.",
            firmware->needed_bytes);
    else if (firmware->flags & SELPROF_FIRMWARE_FULL)
        g_string_append(text, " The firmware's buffer was full: select fewer functions, or give "
                              "SELPROF_FIRMWARE more bytes if it can have them.");
    if (firmware->flags & SELPROF_FIRMWARE_UNGUARDED)
        g_string_append(text, " Calls cannot be recorded from an NMI or a fault that interrupts a "
                              "probe, nor from unprivileged code.");
    add(notes, text);
}

static void note_unprivileged(GPtrArray *notes, const GArray *tasks)
{
    GString *text = g_string_new("Calls in unprivileged code are missing, and their time is in no "
                                 "function or in a privileged caller's");
    for (guint index = 0, count = 0; index < tasks->len; index++) {
        const struct board_task *task = &g_array_index(tasks, struct board_task, index);
        if (task->is_unprivileged)
            g_string_append_printf(text, count++ ? ", %s" : ". Such code ran in %s", task->name);
    }
    add(notes, g_string_append_c(text, '.'));
}

void board_notes_add(GPtrArray *notes, const struct model *model)
{
    const struct profile_firmware *firmware = &model->firmware;
    unsigned flags = firmware->flags;
    note_stop(notes, model->board);
    note_losses(notes, firmware);
    if (flags & SELPROF_FIRMWARE_UNPRIVILEGED)
        note_unprivileged(notes, model->board->tasks);
    if (flags & SELPROF_FIRMWARE_HAS_TASKS && !(flags & SELPROF_FIRMWARE_SWITCHED))
        add(notes,
            g_string_new("Callers and times may be wrong: the firmware seems to have tasks, but "
                         "selprof_switch_task() is never called. For FreeRTOS, include "
                         "<selprof_freertos.h> at the end of FreeRTOSConfig.h. With only one task, "
                         "call it once."));
    if (flags & SELPROF_FIRMWARE_MISSED_TICK)
        add(notes,
            g_string_new("Times may be too short: the clock is SysTick, but its handler never "
                         "calls selprof_tick(). Add that call; for FreeRTOS, "
                         "<selprof_freertos.h> does."));
    if (firmware->lacks_histograms)
        add(notes, g_string_new("Some functions have no percentiles, for lack of space. Give "
                                "SELPROF_PERCENTILES more bytes."));
    if (firmware->is_untimed)
        add(notes, g_string_new("The firmware's clock never moved, so its calls have no times. "
                                "Start that clock, or give SELPROF_FIRMWARE another."));
}
