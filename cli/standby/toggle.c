#include "cli/standby/toggle.h"

#include "abi/standby.h"
#include "cli/standby/channel.h"
#include "cli/standby/processes.h"

struct toggle {
    uint64_t function;
    bool is_decided, is_on;
    const struct profile *profile; /* of the process at hand */
};

static bool is_timed(const struct selprof_switch_record *record)
{
    return record->flags & SELPROF_SWITCH_IS_ON && record->mode != SELPROF_SWITCH_COUNT;
}

/* A function comes back in the mode that it had. */
static GArray *choose(const struct functions *functions, void *data)
{
    (void)functions;
    struct toggle *toggle = data;
    GArray *switches = g_array_new(false, false, sizeof(struct selprof_switch));
    struct selprof_switch_record own = {0};
    for (guint index = 0; index < toggle->profile->switches->len; index++) {
        struct profile_switch each =
            g_array_index(toggle->profile->switches, struct profile_switch, index);
        struct selprof_switch kept = {each.function, each.record.mode, each.record.metrics};
        if (each.function == toggle->function)
            own = each.record;
        else if (each.record.flags & SELPROF_SWITCH_IS_ON)
            g_array_append_val(switches, kept);
    }
    if (!toggle->is_decided)
        toggle->is_on = !is_timed(&own);
    toggle->is_decided = true;
    struct selprof_switch wanted = {toggle->function, MAX(own.mode, SELPROF_SWITCH_AUTO),
                                    own.metrics};
    if (toggle->is_on)
        g_array_append_val(switches, wanted);
    return switches;
}

static void toggle_in(const struct profile *profile, void *data, GError **error)
{
    if (profile->liveness != LIVENESS_RUNNING || !channel_exists(profile->header.pid))
        return;
    g_autoptr(Functions) functions = functions_new();
    ((struct toggle *)data)->profile = profile;
    channel_switch(profile->header.pid, NULL, NULL, functions, choose, data, error);
}

bool toggle_function(const GPtrArray *runs, uint64_t function, bool *is_on, GError **error)
{
    struct toggle toggle = {.function = function};
    for (guint index = 0; !*error && index < runs->len; index++)
        processes_visit(runs->pdata[index], toggle_in, &toggle, error);
    if (!*error && !toggle.is_decided)
        fail(error, "no process can be switched; `selprof select` tells why");
    *is_on = toggle.is_on;
    return !*error;
}
