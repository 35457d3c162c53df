/* The timeline as Chrome's trace JSON, for Perfetto. */
#include "cli/base/text.h"
#include "cli/formats/common/fields.h"
#include "cli/formats/common/format.h"
#include "cli/formats/common/labels.h"
#include "cli/model/board.h"
#include "cli/model/timeline.h"

/* Beyond Linux's ids. Fibers, and processes whose id another has taken, are numbered from here. */
#define ID_LIMIT (1U << 22)

#define TIME_SIZE sizeof "18446744073709551.615"
#define TAIL_SIZE sizeof ",\"pid\":4294967295,\"tid\":4294967295,\"cat\":\"call\"}"

struct writer {
    FILE *out;
    const struct model *model;
    GHashTable *heads; /* struct function -> how its events begin; only those that are shown */
    GHashTable *pids;  /* what track_process() gave -> its id in the trace */
    GHashTable *taken; /* those ids */
    const char *first_host;
    uint64_t origin_ns;
    unsigned fiber_count;
};

static GHashTable *make_heads(const struct view *view)
{
    GHashTable *heads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) names = labels_of_rows(view->model, view->model->whole);
    g_autoptr(GPtrArray) rows = query_rows(&view->query, view->model->whole);
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        g_autoptr(json_t) name = fields_text(names->pdata[row->index]);
        g_autofree char *quoted = json_dumps(name, JSON_ENCODE_ANY);
        g_hash_table_insert(heads, row->function,
                            g_strconcat(",\n{\"name\":", quoted, ",\"ph\":\"X\",\"ts\":", NULL));
    }
    return heads;
}

static void write_event(FILE *out, json_t *event)
{
    json_dumpf(event, out, JSON_COMPACT);
    json_decref(event);
}

static void write_name(FILE *out, const char *kind, unsigned pid, unsigned tid, const char *bytes)
{
    g_autofree char *name = text_printable(bytes);
    write_event(out, json_pack("{ss ss ss si sI sI s{ss}}", "name", kind, "cat", "__metadata", "ph",
                               "M", "ts", 0, "pid", (json_int_t)pid, "tid", (json_int_t)tid, "args",
                               "name", name));
}

/* These two put a text before `start`, and return where it begins. An event is built from its end,
 * as digits are, and written at once: a call of stdio for each part would take twice as long. */
static char *prepend(char *start, const char *text, size_t length)
{
    return memcpy(start - length, text, length);
}

/* In microseconds. A double would lose the nanoseconds of a long run. */
static char *prepend_time(char *start, uint64_t ns)
{
    for (unsigned decimal = 0; decimal < 3; decimal++, ns /= 10)
        *--start = '0' + ns % 10;
    *--start = '.';
    do
        *--start = '0' + ns % 10;
    while (ns /= 10);
    return start;
}

static void write_calls(const struct writer *writer, const GArray *calls, unsigned pid,
                        unsigned tid)
{
    static const char duration[] = ",\"dur\":", closed[] = "call\"}", unclosed[] = "open\"}";
    char line[2 * TIME_SIZE + sizeof duration + TAIL_SIZE];
    char *tail = line + sizeof line - TAIL_SIZE;
    char *category =
        tail + g_snprintf(tail, TAIL_SIZE, ",\"pid\":%u,\"tid\":%u,\"cat\":\"", pid, tid);
    const struct timed_call *open = NULL;
    for (guint index = 0; index < calls->len; index++) {
        const struct timed_call *call = &g_array_index(calls, struct timed_call, index);
        const char *head = g_hash_table_lookup(writer->heads, call->function);
        if (!head)
            continue;
        const char *end = stpcpy(category, call->open ? unclosed : closed);
        char *start = prepend_time(tail, call->end_ns - call->start_ns);
        start = prepend(start, duration, sizeof duration - 1);
        start = prepend_time(start, call->start_ns - writer->origin_ns);
        fputs_unlocked(head, writer->out);
        fwrite_unlocked(start, 1, end - start, writer->out);
        open = call->open ? call : open;
    }
    /* The last call before a crash has no known length, and would be easy to miss. */
    if (open) {
        *category = '\0';
        fprintf(writer->out,
                ",\n{\"name\":\"still open here\",\"ph\":\"i\",\"s\":\"t\",\"ts\":%send\"}",
                prepend_time(tail, open->end_ns - writer->origin_ns));
    }
}

static unsigned pid_of(struct writer *writer, const struct track *track)
{
    g_autofree char *process = track_process(track);
    void *pid;
    if (!g_hash_table_lookup_extended(writer->pids, process, NULL, &pid)) {
        pid = GUINT_TO_POINTER(track->where.pid);
        if (g_hash_table_contains(writer->taken, pid))
            pid = GUINT_TO_POINTER(ID_LIMIT + g_hash_table_size(writer->pids));
        g_hash_table_add(writer->taken, pid);
        g_hash_table_insert(writer->pids, g_steal_pointer(&process), pid);
    }
    return GPOINTER_TO_UINT(pid);
}

static void write_track(struct writer *writer, const struct track *track)
{
    unsigned pid = pid_of(writer, track);
    unsigned tid = track->fiber ? ID_LIMIT + writer->fiber_count++ : track->tid;
    g_autofree char *rank = track->where.job ? label_of_rank(writer->model, track->where) : NULL;
    g_autofree char *process = rank ? g_strdup_printf("%s (%s)", track->program, rank)
                               : track->where.host != writer->first_host
                                   ? g_strdup_printf("%s on %s", track->program, track->where.host)
                                   : g_strdup(track->program);
    g_autofree char *thread =
        g_strconcat(track->fiber ? "fiber of " : "",
                    track->thread_name ? track->thread_name : "ended thread", NULL);
    write_name(writer->out, "process_name", pid, tid, process);
    fputs(",\n", writer->out);
    write_name(writer->out, "thread_name", pid, tid, thread);
    write_calls(writer, track->calls, pid, tid);
}

/* A board's processor is one more track, and comes first. */
static void write_turns(const struct writer *writer, const GArray *turns)
{
    write_name(writer->out, "thread_name", 0, 0, "processor");
    for (guint index = 0; index < turns->len; index++) {
        const struct board_turn *turn = &g_array_index(turns, struct board_turn, index);
        g_autoptr(json_t) name = fields_text(turn->name);
        char start[TIME_SIZE] = "", length[TIME_SIZE] = "";
        fputs(",\n{\"name\":", writer->out);
        json_dumpf(name, writer->out, JSON_ENCODE_ANY);
        fprintf(writer->out,
                ",\"ph\":\"X\",\"ts\":%s,\"dur\":%s,\"pid\":0,\"tid\":0,\"cat\":\"task\"}",
                prepend_time(start + TIME_SIZE - 1, turn->start_ns - writer->origin_ns),
                prepend_time(length + TIME_SIZE - 1, turn->end_ns - turn->start_ns));
    }
}

static bool has_traced_call(const struct track *track)
{
    for (guint index = 0; index < track->calls->len; index++)
        if (g_array_index(track->calls, struct timed_call, index).traced)
            return true;
    return false;
}

static bool trace_write(FILE *out, const struct view *view, GError **error)
{
    const GPtrArray *tracks = view->model->tracks;
    const GArray *turns = view->model->board->turns;
    uint64_t origin_ns =
        turns->len ? g_array_index(turns, struct board_turn, 0).start_ns : UINT64_MAX;
    bool traced = turns->len;
    for (guint index = 0; index < tracks->len; index++) {
        const struct track *track = tracks->pdata[index];
        origin_ns = MIN(origin_ns, g_array_index(track->calls, struct timed_call, 0).start_ns);
        traced = traced || has_traced_call(track);
    }
    if (!traced && !scope_is_whole(&view->model->scope))
        return fail(error, "no traced call is within --under and --thread");
    if (!traced && view->model->firmware_count)
        return fail(error,
                    "this firmware has no timeline; give it a ring with SELPROF_TRACE, and add "
                    "`trace` to the rules of the functions that it is to show");
    if (!traced)
        return fail(error, "this run has no traced call; add `trace` to a rule of the selection, "
                           "as in `handle_request trace`, then build and run again");

    g_autoptr(GHashTable) heads = make_heads(view);
    g_autoptr(GHashTable) pids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    const char *first_host = tracks->len ? ((struct track *)tracks->pdata[0])->where.host : NULL;
    struct writer writer = {out, view->model, heads, pids, taken, first_host, origin_ns, 0};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    if (turns->len)
        write_turns(&writer, turns);
    for (guint index = 0; index < tracks->len; index++) {
        fputs(index || turns->len ? ",\n" : "\n", out);
        write_track(&writer, tracks->pdata[index]);
    }
    fputs("]}\n", out);
    return true;
}

const struct format trace_format = {
    .name = "trace",
    .extension = ".trace",
    .write = trace_write,
    .detail = DETAIL_TIMELINE,
};
