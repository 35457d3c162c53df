#include "runtime/hosted/waits.h"

#include "runtime/hosted/slowest.h"

enum {
    SHORT_GAP_NS = 2000, /* less than a switch to another thread and back */
    CHECK_PERIOD = 50,   /* in short gaps */
    LONGEST_CHECK = 10,  /* likewise; one that took longer was preempted */
    /* The two clocks differ by this part of any time, as their rates are not known exactly. */
    DRIFT_SHARE = 512,
    /* Extra checks are paid for by the waits that are found. */
    CREDIT_PER_WAIT = 4,
    MAX_CREDIT = 64
};

int64_t selprof_short_gap = INT64_MAX;

static uint64_t least(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

static uint64_t excess(uint64_t number, uint64_t taken)
{
    return number > taken ? number - taken : 0;
}

void selprof_prepare_waits(void)
{
    selprof_short_gap = (int64_t)ticks_in(SHORT_GAP_NS) + 2;
}

struct path *selprof_innermost_clocked(const struct context *context, uint32_t depth)
{
    const struct selprof_frame *frames =
        at(__atomic_load_n(&context->recorded.frames, __ATOMIC_ACQUIRE));
    for (; depth; depth--) {
        selprof_offset node = __atomic_load_n(&frames[depth - 1].node, __ATOMIC_ACQUIRE);
        if (node)
            return at(((const struct selprof_node *)at(node))->path);
    }
    return NULL;
}

void selprof_note_cpu(struct thread *thread, uint64_t cpu_ns)
{
    if (cpu_ns)
        thread->recorded.cpu_ns = cpu_ns + thread->recorded.cpu_offset_ns;
}

void selprof_begin_checks(struct thread *thread, uint64_t cpu_ns)
{
    thread->recorded.cpu_offset_ns = thread->recorded.cpu_ns - cpu_ns;
    thread->recorded.checked_cpu_ns = cpu_ns;
    thread->recorded.checked_at = port_clock();
    thread->checks =
        (struct checks){.switched_at = thread->recorded.checked_at, .saved_credit = MAX_CREDIT - 1};
}

/* Gives the thread's waiting since its last check. A signal handler may make a check of its own
 * at any point, and only one of the two gets the time. */
static uint64_t check(struct thread *thread, uint64_t now)
{
    struct selprof_thread *recorded = &thread->recorded;
    uint64_t since = recorded->checked_at;
    signal_fence();
    uint64_t cpu_before = recorded->checked_cpu_ns;
    uint64_t cpu_ns = port_thread_cpu_ns(thread);
    if (!cpu_ns || now < since || !port_compare_and_swap(&recorded->checked_at, since, now))
        return 0;
    signal_fence();
    recorded->checked_cpu_ns = cpu_ns;
    selprof_note_cpu(thread, cpu_ns);
    uint64_t waited = excess(now - since, ticks_in(excess(cpu_ns, cpu_before)));
    return waited > selprof_short_gap / 2 + (now - since) / DRIFT_SHARE ? waited : 0;
}

/* A path that has been proved to wait is checked for as long as it goes on waiting. A wait that
 * may lie in an unchecked gap saves up for a series of checks, which will prove where. */
static void learn(struct checks *checks, struct path *path, uint64_t gap, uint64_t waited)
{
    bool is_known = path && path->check_credit;
    checks->credit -= checks->credit && !is_known;
    if (waited > checks->unchecked && waited <= gap) {
        if (path && gap < (uint64_t)selprof_short_gap * CHECK_PERIOD)
            path->check_credit = least(path->check_credit + CREDIT_PER_WAIT, MAX_CREDIT);
    } else if (!waited) {
        if (is_known)
            path->check_credit--;
    } else if (checks->unchecked && waited < gap + checks->unchecked &&
               (checks->saved_credit += is_known ? 1 : CREDIT_PER_WAIT) >= MAX_CREDIT) {
        checks->saved_credit = 0;
        checks->credit = MAX_CREDIT;
    }
}

/* Gives how much of a gap of the calling thread's was waiting. `path` may be NULL. */
static uint64_t waiting_in_gap(struct context *context, struct path *path, uint64_t gap,
                               uint64_t now)
{
    struct thread *thread = running_thread;
    struct checks *checks = &thread->checks;
    bool is_known = path && path->check_credit;
    if ((int64_t)gap <= selprof_short_gap)
        return 0;
    if (!is_known && !checks->credit &&
        now - thread->recorded.checked_at < (uint64_t)selprof_short_gap * CHECK_PERIOD) {
        checks->unchecked += gap;
        if (gap > checks->longest) {
            checks->longest = gap;
            checks->longest_path = path ? offset_of(path) : 0;
        }
        return 0;
    }
    uint64_t waited = check(thread, now);
    if (context && context->sampling)
        checks->processor = port_processor();
    learn(checks, path, gap, waited);
    /* A wait that may lie in either is taken to lie in the longer gap. */
    uint64_t earlier =
        least(!is_known && checks->longest > gap ? waited : excess(waited, gap), checks->longest);
    if (earlier && context) {
        add_waiting(checks->longest_path ? at(checks->longest_path) : NULL, (int64_t)earlier);
        context->waited += earlier;
    }
    checks->unchecked = checks->longest = 0;
    /* The check may end the thread's time slice, and that wait is not its cost. */
    if (path)
        path->recorded.setup += least(port_clock() - now, selprof_short_gap);
    return least(waited - earlier, gap);
}

static uint64_t last_ran(const struct context *context)
{
    const struct selprof_context *recorded = &context->recorded;
    return recorded->ran_until > recorded->latest ? recorded->ran_until : recorded->latest;
}

static void book_waiting(struct context *context, struct path *path, uint64_t waited)
{
    if (path && waited)
        selprof_note_first_wait(context, path);
    add_waiting(path, (int64_t)waited);
    context->waited += waited;
}

static uint64_t end_gap(struct context *context, uint32_t depth, uint64_t now, bool has_run)
{
    struct path *path = selprof_innermost_clocked(context, depth);
    uint64_t gap = now - context->recorded.latest;
    uint64_t waited = has_run ? 0 : excess(now, last_ran(context));
    context->recorded.latest = now;
    signal_fence();
    if (has_run)
        waited = waiting_in_gap(context, path, gap, now);
    book_waiting(context, path, waited);
    return waited;
}

/* A fiber may have been to another thread and come back, all unseen. */
static bool claim(struct context *context)
{
    if (context != running_context || !running_thread)
        return false;
    context->recorded.runner = offset_of(running_thread);
    return true;
}

/* A check lets the kernel notice that the thread's time slice is over. Without it, the thread would
 * have been preempted in code like that of the gap, so the gap goes on until it is back. Gives that
 * wait, and the clock after the check. */
static uint64_t end_own_gap(struct context *context, uint32_t depth, uint64_t now, uint64_t *after)
{
    end_gap(context, depth, now, true);
    *after = port_clock();
    if ((int64_t)(*after - context->recorded.latest) <= selprof_short_gap * LONGEST_CHECK)
        return 0;
    uint64_t waited = end_gap(context, depth, *after, true);
    *after = port_clock();
    return waited;
}

uint64_t port_end_gap(struct context *context, uint64_t now)
{
    uint64_t after;
    if (ends_long_gap(context, now) && claim(context))
        end_own_gap(context, context->recorded.depth, now, &after);
    else if (ends_long_gap(context, now))
        end_gap(context, context->recorded.depth, now, false);
    return context == running_context && context->recorded.latest > now ? context->recorded.latest
                                                                        : now;
}

/* Only the present can be checked, so the waiting that does not fit is left for the next check. */
void selprof_end_gap_in_past(struct context *context, uint64_t end)
{
    if (!ends_long_gap(context, end) || !claim(context))
        return;
    struct path *path = selprof_innermost_clocked(context, context->recorded.depth);
    uint64_t began = context->recorded.latest;
    uint64_t now = port_clock();
    uint64_t waited = waiting_in_gap(context, path, now - began, now);
    context->recorded.latest = end;
    running_thread->recorded.checked_at -= excess(waited, end - began);
    book_waiting(context, path, least(waited, end - began));
}

/* The call begins anew after the check, which so stays out of its time. */
void selprof_end_gap_at_entry(struct context *context, uint64_t start)
{
    selprof_offset node = top_frame(context)->node;
    if (!node || !claim(context)) {
        context->recorded.latest = start;
        return;
    }
    /* Before a call that was picked for clocking, the gap's code is any of the unclocked calls. */
    const struct path *path = at(((const struct selprof_node *)at(node))->path);
    context->defers_waiting = path->unclocked_before != 0;
    uint64_t waited = end_own_gap(context, context->recorded.depth - 1, start, &start);
    if (path->unclocked_before)
        __atomic_fetch_add(&context->deferred_waiting, waited, __ATOMIC_RELAXED);
    context->defers_waiting = false;
    struct selprof_frame *frame = top_frame(context);
    if (!frame->callees) /* or a signal handler has run within it */
        frame->start = context->recorded.latest = start;
}

void selprof_note_switch(void)
{
    struct thread *thread = running_thread;
    struct context *next = running_context == &selprof_no_context ? NULL : running_context;
    if (!thread || thread->checks.context == (next ? offset_of(next) : 0))
        return;
    struct checks *checks = &thread->checks;
    struct context *left = checks->context ? at(checks->context) : NULL;
    checks->context = next ? offset_of(next) : 0;
    /* After an unseen switch, another thread may have taken the context on already. */
    if (left && left->recorded.runner != offset_of(thread))
        left = NULL;
    uint64_t now = port_clock();
    uint64_t gap = now - (left ? left->recorded.latest : checks->switched_at);
    uint64_t waited = waiting_in_gap(left, NULL, gap, now);
    checks->switched_at = now;
    checks->longest = 0;
    if (left) {
        left->recorded.ran_until = now - waited;
        left->recorded.runner = 0;
        bool is_unseen = left->owner == OWNER_STACK || (next && next->owner == OWNER_STACK);
        if (is_unseen && (int64_t)(gap - waited) > selprof_short_gap * CHECK_PERIOD / 10)
            __atomic_fetch_add(&selprof_profile->unplaced_running, gap - waited, __ATOMIC_RELAXED);
    }
    if (next) {
        end_gap(next, next->recorded.depth, now, false);
        next->recorded.runner = offset_of(thread);
    }
}

uint64_t selprof_find_stop(struct context *context, const struct thread *runner, uint64_t cpu_ns,
                           uint64_t now)
{
    if (runner && cpu_ns) {
        uint64_t cpu_before = __atomic_load_n(&runner->recorded.checked_cpu_ns, __ATOMIC_ACQUIRE);
        uint64_t since = __atomic_load_n(&runner->recorded.checked_at, __ATOMIC_ACQUIRE);
        uint64_t ran = ticks_in(excess(cpu_ns, cpu_before));
        context->recorded.ran_until = least(since + ran + ran / DRIFT_SHARE, now);
    } else if (runner) {
        return now;
    }
    return least(last_ran(context), now);
}

void selprof_settle_waits(uint64_t now)
{
    struct thread *thread;
    for (selprof_offset next = selprof_profile->threads; next; next = thread->recorded.older) {
        thread = at(next);
        uint64_t cpu_ns = thread->handle ? port_thread_cpu_ns(thread) : 0;
        selprof_note_cpu(thread, cpu_ns);
        struct context *context = thread->checks.context ? at(thread->checks.context) : NULL;
        if (context && context->recorded.runner == next)
            selprof_find_stop(context, thread, cpu_ns, now);
    }
}
