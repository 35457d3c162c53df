#include "cli/load/watch.h"

#include <signal.h>

#include "cli/load/load.h"
#include "cli/load/window.h"
#include "cli/read/folder.h"
#include "cli/read/profile.h"

#define NS_PER_US 1000

struct watch {
    char **paths;
    GArray *held; /* calls that moved into an archive would look new */
    struct request request;
    GHashTable *ended;        /* the paths of profiles that will not change again */
    GHashTable *tick_lengths; /* a path -> its `ns_per_tick` when the window opened */
    struct model *opening;
    gint64 opened_at;
};

static bool accept_at_opening(struct profile *profile, void *data)
{
    struct watch *watch = data;
    /* A new child may reuse an ended one's profile, or be embedded in an ended process's file. */
    const struct selprof_header *header = &profile->header;
    bool may_change = header->flags & SELPROF_PROFILE_FORKED || header->next_in_file;
    if (profile->liveness == LIVENESS_ENDED && !may_change) {
        g_hash_table_add(watch->ended, g_strdup(profile->path));
        return false;
    }
    g_hash_table_insert(watch->tick_lengths, profile_identity(profile),
                        g_memdup(&profile->header.ns_per_tick, sizeof(uint64_t)));
    return true;
}

/* A process keeps refining its clock rate. Applied to all of a long run, even a small change would
 * outweigh the window, so the opening rate is kept. */
static bool accept_at_closing(struct profile *profile, void *data)
{
    g_autofree char *identity = profile_identity(profile);
    const uint64_t *ns_per_tick =
        g_hash_table_lookup(((struct watch *)data)->tick_lengths, identity);
    if (ns_per_tick)
        profile->header.ns_per_tick = *ns_per_tick;
    return true;
}

static struct model *read_run(struct watch *watch, bool (*accepts)(struct profile *, void *),
                              GError **error)
{
    return load_unfinished(watch->paths, &watch->request,
                           &(struct load_filter){watch->ended, accepts, watch}, error);
}

bool watch_open_window(struct watch *watch, GError **error)
{
    g_clear_pointer(&watch->opening, model_free);
    g_hash_table_remove_all(watch->tick_lengths);
    watch->opened_at = g_get_monotonic_time();
    watch->opening = read_run(watch, accept_at_opening, error);
    return watch->opening && watch->opening->process_count > watch->opening->whole->ended_processes;
}

struct model *watch_close_window(struct watch *watch, GError **error)
{
    gint64 length = g_get_monotonic_time() - watch->opened_at;
    struct model *model = read_run(watch, accept_at_closing, error);
    if (model) {
        model->window_ns = (double)length * NS_PER_US;
        window_subtract(model, watch->opening);
        model_finish(model);
    }
    return model;
}

struct watch *watch_new(char **paths, const struct request *request, GError **error)
{
    /* It stays with this run when a newer one begins. */
    g_autofree char *newest = *paths ? NULL : folder_newest_run(SELPROF_DEFAULT_FOLDER);
    char *newest_alone[] = {newest, NULL};
    if (!*paths)
        paths = newest_alone;
    g_autoptr(Watch) watch = g_new(struct watch, 1);
    *watch = (struct watch){
        .paths = g_strdupv(paths),
        .held = folder_hold(paths),
        .request = *request,
        .ended = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .tick_lengths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    bool running = watch_open_window(watch, error);
    if (!watch->opening)
        return NULL;
    const char *source = watch->opening->sources->pdata[0];
    if (!running) {
        fail(error, "no process of %s is running; `selprof report %s` shows the whole run", source,
             source);
        return NULL;
    }
    return g_steal_pointer(&watch);
}

void watch_free(struct watch *watch)
{
    g_strfreev(watch->paths);
    g_array_unref(watch->held);
    g_hash_table_unref(watch->ended);
    g_hash_table_unref(watch->tick_lengths);
    g_clear_pointer(&watch->opening, model_free);
    g_free(watch);
}

static void wait_unless_interrupted(gint64 deadline)
{
    sigset_t interrupt, usual;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, &usual);
    for (gint64 left; (left = deadline - g_get_monotonic_time()) > 0;) {
        struct timespec span = {left / G_USEC_PER_SEC, left % G_USEC_PER_SEC * NS_PER_US};
        if (sigtimedwait(&interrupt, NULL, &span) == SIGINT)
            break;
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

struct model *watch_for(gint64 microseconds, char **paths, const struct request *request,
                        GError **error)
{
    g_autoptr(Watch) watch = watch_new(paths, request, error);
    if (!watch)
        return NULL;
    wait_unless_interrupted(watch->opened_at + microseconds);
    return watch_close_window(watch, error);
}
