/* The port's hardware counters, on a machine that may have none. The kernel is asked for a
 * software event in their place, or a file in memory stands in for the event's page. */
#include "runtime/linux/system.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static long open_error;
static bool is_software;
static int opened, rereads_due;
static struct perf_event_mmap_page *mock_page;
static uint64_t mock_counter;

static long mock_open(const struct perf_event_attr *wanted)
{
    assert(wanted->type == PERF_TYPE_HARDWARE && wanted->pinned && wanted->exclude_kernel);
    opened++;
    if (open_error)
        return -open_error;
    if (is_software) {
        struct perf_event_attr software = *wanted;
        software.type = PERF_TYPE_SOFTWARE;
        software.config = PERF_COUNT_SW_TASK_CLOCK;
        return kernel_call(SYS_perf_event_open, (long)&software, 0, -1, -1, 0, 0);
    }
    int file = memfd_create("event", 0);
    assert(ftruncate(file, sizeof *mock_page) == 0);
    mock_page = mmap(NULL, sizeof *mock_page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    *mock_page = (struct perf_event_mmap_page){
        .index = 3, .offset = 1000, .cap_user_rdpmc = 1, .pmc_width = 48};
    return file;
}

long selprof_ask_kernel(long number, long a, long b, long c, long d, long e, long f)
{
    return number == SYS_perf_event_open ? mock_open(at_address(a))
                                         : kernel_call(number, a, b, c, d, e, f);
}

static bool mock_read(uint32_t index, uint64_t *value)
{
    assert(index == 2);
    if (rereads_due) { /* the kernel moves the count from the processor to the page */
        rereads_due--;
        mock_page->offset += (int64_t)mock_counter;
        mock_page->lock += 2;
        mock_counter = 0;
    }
    *value = mock_counter;
    return true;
}

#define read_processor_counter mock_read
#include "runtime/hosted/meters.c" // NOLINT(bugprone-suspicious-include)
#include "runtime/linux/metrics.c" // NOLINT(bugprone-suspicious-include)

uint64_t selprof_kernel_ns(clockid_t clock)
{
    return clock;
}

uint64_t port_block_signals(void)
{
    return 0;
}

void port_restore_signals(uint64_t mask)
{
    (void)mask;
}

uint64_t selprof_call_libc(void (*function)(void), long first, long second)
{
    return ((uint64_t(*)(long, long))function)(first, second);
}

intptr_t selprof_variables_offset;
static __thread struct thread_variables variables = {.thread = &(struct thread){.recorded.tid = 1}};

struct thread_variables *port_find_variables(void)
{
    return &variables;
}

static uint64_t cycles[SELPROF_METRICS];

static int read_cycles(void)
{
    uint8_t errors[SELPROF_METRICS] = {0};
    unsigned read = port_read_metrics(1 << SELPROF_METRIC_CYCLES, cycles, errors, &(uint64_t){0});
    assert(!read == !!errors[SELPROF_METRIC_CYCLES]);
    return errors[SELPROF_METRIC_CYCLES];
}

static void start_anew(void)
{
    selprof_close_events();
    running_thread->state.events = NULL;
    opened = 0;
}

static void check_readings(void)
{
    mock_counter = 234;
    assert(read_cycles() == SELPROF_METRIC_OK && cycles[SELPROF_METRIC_CYCLES] == 1234);
    rereads_due = 1;
    assert(read_cycles() == SELPROF_METRIC_OK && cycles[SELPROF_METRIC_CYCLES] == 1234);
    mock_counter = (UINT64_C(1) << 48) - 34;
    assert(read_cycles() == SELPROF_METRIC_OK && cycles[SELPROF_METRIC_CYCLES] == 1200);
    mock_page->index = 0;
    assert(read_cycles() == SELPROF_METRIC_INTERRUPTED && opened == 1);
    if (!fork())
        _exit(read_cycles() != SELPROF_METRIC_OK || opened != 2);
    int status;
    assert(wait(&status) > 0 && status == 0);
}

/* The second call moves to a core of another kind for a while. */
static void check_partial_count(void)
{
    start_anew();
    struct meter meter = {.wanted = 1 << SELPROF_METRIC_CYCLES};
    for (int call = 0; call < 3; call++) {
        begin_interval(&meter, 0);
        mock_page->offset += 100;
        mock_page->time_enabled += 500;
        mock_page->time_running += call == 1 ? 300 : 500;
        end_interval(&meter, 0);
    }
    assert(meter.recorded.intervals == 3 && meter.recorded.measured[SELPROF_METRIC_CYCLES] == 2);
    assert(meter.recorded.sums[SELPROF_METRIC_CYCLES] == 200);
    assert(meter.recorded.errors[SELPROF_METRIC_CYCLES] == SELPROF_METRIC_INTERRUPTED);
}

static void check_refusal(long error, int fault)
{
    start_anew();
    open_error = error;
    assert(read_cycles() == fault && read_cycles() == fault && opened == 1);
}

static bool has_mapped_event(void)
{
    static char maps[1 << 16];
    FILE *file = fopen("/proc/self/maps", "r");
    maps[fread(maps, 1, sizeof maps - 1, file)] = 0;
    fclose(file);
    return strstr(maps, "perf_event");
}

int main(int argc, char **argv)
{
    int first_free = dup(0);
    close(first_free);
    is_software = argc > 1 && strcmp(argv[1], "software") == 0;
    if (!is_software) {
        check_readings();
        check_partial_count();
        check_refusal(ENOENT, SELPROF_METRIC_ABSENT);
        check_refusal(EACCES, SELPROF_METRIC_FORBIDDEN);
        check_refusal(EMFILE, SELPROF_METRIC_BUSY);
    } else if (read_cycles() == SELPROF_METRIC_HIDDEN) {
        assert(has_mapped_event() && fcntl(first_free, F_GETFD) < 0);
        selprof_close_events();
        assert(!has_mapped_event());
    } else {
        assert(!has_mapped_event());
        puts("refused");
    }
    assert(fcntl(first_free, F_GETFD) < 0);
    return 0;
}
