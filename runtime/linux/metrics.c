/* Reading the calling thread's metrics. A hardware counter lives on through its mapped page once
 * its descriptor is closed, and is read from there without a system call. */
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

#include "runtime/linux/system.h"

enum { PAGE = 4096, EVENTS = SELPROF_METRIC_COUNTER - SELPROF_METRIC_CYCLES };

static const uint8_t event_numbers[EVENTS] = {PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
                                              PERF_COUNT_HW_CACHE_MISSES,
                                              PERF_COUNT_HW_BRANCH_MISSES};

/* Stands in for the table where there is none. */
static uintptr_t no_events[EVENTS] = {SELPROF_METRIC_BUSY, SELPROF_METRIC_BUSY, SELPROF_METRIC_BUSY,
                                      SELPROF_METRIC_BUSY};

/* For each event: 0 before the first try, then a selprof_metric_error or its page's address. A
 * child does not inherit those pages, so the table lies in memory that any fork wipes. */
static uintptr_t *make_table(void)
{
    long table =
        KERNEL(mmap, NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (has_failed(table))
        return no_events;
    if (!KERNEL(madvise, table, PAGE, MADV_WIPEONFORK))
        return at_address(table);
    KERNEL(munmap, table, PAGE);
    return no_events;
}

/* Pinned, the kernel never shares it out. It still stops on a core of another kind. */
static uintptr_t open_event(int event)
{
    struct perf_event_attr wanted = {.type = PERF_TYPE_HARDWARE,
                                     .size = PERF_ATTR_SIZE_VER0,
                                     .config = event_numbers[event],
                                     .pinned = 1,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1};
    long file = KERNEL(perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (file == -EACCES || file == -EPERM)
        return SELPROF_METRIC_FORBIDDEN;
    if (file == -EMFILE || file == -ENFILE || file == -ENOMEM || file == -EBUSY)
        return SELPROF_METRIC_BUSY;
    if (file < 0)
        return SELPROF_METRIC_ABSENT;
    long page = KERNEL(mmap, NULL, PAGE, PROT_READ, MAP_SHARED, file, 0);
    KERNEL(close, file);
    return has_failed(page) ? SELPROF_METRIC_BUSY : (uintptr_t)page;
}

static enum selprof_metric_error read_event(int event, uint64_t *value, uint64_t *missed_ns)
{
    uintptr_t *events = running_thread->state.events;
    if (!events || !events[event]) {
        uint64_t mask = port_block_signals();
        if (!(events = running_thread->state.events))
            running_thread->state.events = events = make_table();
        if (!events[event])
            events[event] = open_event(event);
        port_restore_signals(mask);
    }
    if (events[event] < PAGE)
        return events[event];
    const volatile struct perf_event_mmap_page *page = at_address(events[event]);
    for (;;) {
        uint32_t version = page->lock;
        uint32_t index = page->index;
        if (!page->cap_user_rdpmc)
            return SELPROF_METRIC_HIDDEN;
        if (!index)
            return SELPROF_METRIC_INTERRUPTED;
        uint64_t counted = 0;
        if (!read_processor_counter(index - 1, &counted))
            return SELPROF_METRIC_HIDDEN;
        unsigned unused_bits = 64 - page->pmc_width;
        *value = page->offset + ((int64_t)(counted << unused_bits) >> unused_bits);
        uint64_t off_ns = page->time_enabled - page->time_running;
        if (page->lock == version) {
            *missed_ns += off_ns;
            return SELPROF_METRIC_OK;
        }
    }
}

unsigned port_read_metrics(unsigned metrics, uint64_t *values, uint8_t *errors, uint64_t *missed_ns)
{
    enum { IN_USAGE = 1 << SELPROF_METRIC_FAULTS | 1 << SELPROF_METRIC_SWITCHES };
    struct rusage usage = {0};
    bool has_usage = metrics & IN_USAGE && !KERNEL(getrusage, RUSAGE_THREAD, &usage);
    values[SELPROF_METRIC_FAULTS] = usage.ru_minflt + usage.ru_majflt;
    values[SELPROF_METRIC_SWITCHES] = usage.ru_nvcsw + usage.ru_nivcsw;
    for (unsigned rest = metrics; rest; rest &= rest - 1) {
        int metric = __builtin_ctz(rest);
        enum selprof_metric_error error = SELPROF_METRIC_OK;
        if (metric >= SELPROF_METRIC_CYCLES)
            error = read_event(metric - SELPROF_METRIC_CYCLES, &values[metric], missed_ns);
        else if (metric == SELPROF_METRIC_CPU
                     ? !(values[metric] = selprof_kernel_ns(CLOCK_THREAD_CPUTIME_ID))
                     : !has_usage)
            error = SELPROF_METRIC_FORBIDDEN;
        if (error) {
            errors[metric] = error;
            metrics &= ~(1U << metric);
        }
    }
    return metrics;
}

void selprof_close_events(void)
{
    uintptr_t *table = running_thread->state.events;
    running_thread->state.events = no_events;
    signal_fence();
    if (!table || table == no_events)
        return;
    for (int event = 0; event < EVENTS; event++) {
        if (table[event] >= PAGE)
            KERNEL(munmap, table[event], PAGE);
    }
    KERNEL(munmap, table, PAGE);
}
