/* The sampler, one of the raw threads.
 *
 * It runs only while hot calls are frequent. After that it lays the contexts to rest, looks at
 * those that want it ever more seldom, and ends when none does. A probe starts it again. */
#include <linux/futex.h>
#include <time.h>

#include "runtime/hosted/sample.h"
#include "runtime/hosted/throttle.h"
#include "runtime/linux/mapping.h"
#include "runtime/linux/raw_threads.h"

enum {
    /* The gap between samples widens with the run's age, from the first of these to the second. */
    SHORTEST_GAP_NS = 200000,
    LONGEST_GAP_NS = 1000000,
    SAMPLES_WANTED = 2700,
    SAMPLES_PER_CHILD = 64, /* of those that share a profile */
    /* Waking is dear in a virtual machine. The same two limits, in what a sample costs. */
    SHORTEST_GAP_COSTS = 25,
    LONGEST_GAP_COSTS = 100,
    SAMPLES_PER_COSTING = 64,
    SLEEP_PER_WORK = 50, /* with very many contexts, it widens further */
    QUIET_GAPS = 40,     /* hot calls must be rare for this long before a rest */
    /* For a child with a large selection, which then finds all its paths anew and clocks them. */
    LONG_QUIET_GAPS = 320,
    REST_PER_GAP = 4 /* in a rest, the gap is this part of the time since the last of them */
};

/* What the sampler has yet to take note of. */
enum request {
    WANTED = 1, /* a context has begun to throttle */
    STOP = 2,
    ENDED = 4 /* its own answer: it takes no more requests */
};

static struct {
    uint32_t requests;
    uint32_t pauses;     /* it does not run while there are any */
    bool is_interrupted; /* by a pause, with work left */
    uint64_t first;
    uint64_t inherited_gap_ns;        /* for the age of the profile that this child reuses */
    uint64_t used_ns, used_before_ns; /* processor time of this thread, and of earlier ones */
} sampler;

struct schedule {
    uint64_t previous, due, work_ns, count;
    uint64_t quiet_since, hot_calls; /* those since then were few */
    uint32_t random;
    bool rests;
};

static uint64_t in_ns(uint64_t ticks)
{
    return ns_at_rate(ticks, selprof_profile->ns_per_tick);
}

static uint64_t ns_between(uint64_t earlier, uint64_t later)
{
    return later > earlier ? in_ns(later - earlier) : 0;
}

static uint64_t clamp(uint64_t value, uint64_t least, uint64_t most)
{
    return value < least ? least : value > most ? most : value;
}

static uint64_t mean_gap_ns(const struct schedule *schedule)
{
    uint64_t cost_ns = profile_state->port.sample_cost_ns;
    uint64_t gap = clamp(ns_between(sampler.first, schedule->previous) / SAMPLES_WANTED +
                             sampler.inherited_gap_ns,
                         clamp(cost_ns * SHORTEST_GAP_COSTS, SHORTEST_GAP_NS, LONGEST_GAP_NS),
                         clamp(cost_ns * LONGEST_GAP_COSTS, LONGEST_GAP_NS, LONGEST_GAP_NS * 4));
    return clamp(gap, schedule->work_ns * SLEEP_PER_WORK, UINT64_MAX);
}

static uint64_t next_gap_ns(struct schedule *schedule)
{
    uint64_t mean = mean_gap_ns(schedule);
    if (schedule->rests)
        return clamp(ns_between(schedule->quiet_since, schedule->previous) / REST_PER_GAP, mean,
                     LONGEST_SLEEP_NS);
    /* At random, so that no period of the program's can match. */
    return mean / 2 + (mean * (next_random(&schedule->random) >> 16) >> 16);
}

/* When no processor is idle, this much is taken from the program. */
static void note_own_share(uint64_t now)
{
    sampler.used_ns = selprof_note_upkeep(sampler.used_ns);
    selprof_note_process_cpu();
    uint64_t share =
        (sampler.used_before_ns + sampler.used_ns) * 1024 / (ns_between(sampler.first, now) + 1);
    selprof_profile->sampler_share = clamp(share, 0, 1024) << (SELPROF_FRACTION_BITS - 10);
}

/* Gives whether another sample is needed. */
static bool take_sample(struct schedule *schedule, bool is_wanted)
{
    uint64_t now = port_clock();
    if (!is_wanted && !schedule->rests && now > schedule->previous) {
        uint64_t gap = selprof_profile->sample_gap;
        uint64_t latest = now - schedule->previous;
        selprof_profile->sample_gap = gap ? (gap * 15 + latest) / 16 : latest;
    }
    schedule->rests &= !is_wanted;
    schedule->previous = now;
    struct findings found =
        selprof_sample(schedule->due < now ? schedule->due : now, now, schedule->rests);
    /* It falls at once and rises slowly: being preempted is not work. */
    schedule->work_ns =
        clamp(ns_between(now, port_clock()), 0, schedule->work_ns + schedule->work_ns / 4 + 100);
    uint64_t count = ++schedule->count;
    if ((count & (count - 1)) == 0 || count % SAMPLES_PER_COSTING == 0) {
        uint64_t used_before_ns = sampler.used_ns;
        selprof_update_clock_rate(selprof_profile);
        note_own_share(now);
        /* Short-lived children take few samples each, and pass the cost on with their profile. */
        uint64_t least = SAMPLES_PER_COSTING / (selprof_profile->earlier_processes ? 16 : 2);
        if (count >= least && !schedule->rests)
            profile_state->port.sample_cost_ns =
                (sampler.used_ns - used_before_ns) / clamp(count / 2, 0, SAMPLES_PER_COSTING);
    }
    if (schedule->rests)
        return found.is_needed;
    schedule->hot_calls += found.hot_calls;
    uint64_t quiet_ns =
        mean_gap_ns(schedule) * (selprof_mapping.has_huge_pages ? LONG_QUIET_GAPS : QUIET_GAPS);
    if (is_wanted || in_ns(selprof_quiet_time(schedule->hot_calls)) > quiet_ns) {
        schedule->quiet_since = now;
        schedule->hot_calls = 0;
    }
    schedule->rests = ns_between(schedule->quiet_since, now) >= quiet_ns;
    return true;
}

static bool may_end(void)
{
    uint32_t none = 0;
    return __atomic_compare_exchange_n(&sampler.requests, &none, ENDED, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}

static void run_sampler(void)
{
    long state_file = selprof_detach_sampler();
    uint64_t began = port_clock();
    struct schedule schedule = {.previous = began, .quiet_since = began, .random = began | 1};
    int status = 0;
    for (;;) {
        uint64_t ns = next_gap_ns(&schedule);
        schedule.due = port_clock() + ticks_in(ns);
        selprof_sleep(&sampler.requests,
                      &(struct timespec){(time_t)(ns / BILLION), (long)(ns % BILLION)});
        uint32_t requests = __atomic_exchange_n(&sampler.requests, 0, __ATOMIC_ACQ_REL);
        if (requests & STOP)
            break;
        bool was_resting = schedule.rests;
        bool is_needed = take_sample(&schedule, requests & WANTED);
        if (!was_resting || !schedule.rests)
            continue;
        /* It stays only where it can tell that it keeps no ended program alive. */
        bool is_last = selprof_is_last_thread(state_file, &status);
        if ((is_last || !is_needed || state_file < 0) && may_end())
            break;
    }
    note_own_share(port_clock());
    /* The last thread's status is the process's. */
    KERNEL(exit, status);
}

/* Gives whether there is a sampler to take it. */
static bool send(enum request request)
{
    if (!selprof_is_running(SAMPLER) ||
        __atomic_fetch_or(&sampler.requests, request, __ATOMIC_ACQ_REL) & ENDED)
        return false;
    KERNEL(futex, &sampler.requests, FUTEX_WAKE_PRIVATE, 1);
    return true;
}

static bool launch(void)
{
    selprof_await_departure(SAMPLER);
    sampler.requests = 0;
    sampler.used_before_ns += sampler.used_ns;
    sampler.used_ns = 0;
    if (!sampler.first) {
        sampler.first = port_clock();
        uint64_t earlier = selprof_profile->earlier_processes;
        uint64_t age_ns = ns_between(selprof_profile->start + selprof_profile->idle, sampler.first);
        sampler.inherited_gap_ns =
            earlier ? age_ns / clamp(earlier * SAMPLES_PER_CHILD, SAMPLES_WANTED, UINT64_MAX) : 0;
    }
    long tid = selprof_launch(SAMPLER, run_sampler);
    if (tid)
        selprof_place_sampler(tid);
    return tid;
}

bool port_start_sampler(void)
{
    if (!is_own_process())
        return false;
    sampler.is_interrupted |= sampler.pauses != 0;
    return sampler.pauses || send(WANTED) || launch();
}

void selprof_pause_sampler(void)
{
    port_lock();
    if (!selprof_profile || is_own_process()) {
        sampler.pauses++;
        sampler.is_interrupted |= send(STOP);
        selprof_await_departure(SAMPLER);
    }
    port_unlock();
}

/* With no sampler, each context's owner takes the next sample, and then clocks every call. */
static void end_pause(bool may_launch)
{
    bool is_missed = false;
    port_lock();
    if ((!selprof_profile || is_own_process()) && sampler.pauses && --sampler.pauses == 0 &&
        sampler.is_interrupted) {
        sampler.is_interrupted = false;
        if ((is_missed = !may_launch || !launch()))
            selprof_sample(0, port_clock(), true);
    }
    port_unlock();
    if (is_missed) /* or an inlined call could be the next, and pass unseen */
        end_rest(running_context);
}

void selprof_resume_sampler(void)
{
    end_pause(true);
}

void selprof_dismiss_sampler(void)
{
    selprof_pause_sampler();
    end_pause(false);
}

void selprof_forget_sampler(void)
{
    sampler.pauses = 0;
    sampler.first = sampler.used_ns = sampler.used_before_ns = 0;
    sampler.is_interrupted = false;
}
