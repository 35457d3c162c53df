/* The listener: the raw thread through which `selprof select` switches a running process. Its file
 * is in memory and none of the program's descriptors, so it leaves nothing behind. Only the
 * process's own user and root can open it, and only root once the process is privileged. */
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/memfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/linux/raw_threads.h"
#include "runtime/linux/standby.h"

/* A last thread that ends in assembly would leave the process to the listener. So that looks round
 * now and then, each time after a longer wait. */
#define FIRST_WAIT_NS (4 * BILLION)
#define LONGEST_WAIT_NS (3600 * BILLION)
enum { ALERT_WAIT_NS = 500000, WAIT_GROWTH = 4, NAP_NS = 50000 };

static struct {
    uint32_t pid; /* of the process that wants it; a vfork child sees its parent's */
    uint32_t pauses, forks;
    bool must_stop, is_alert;
    struct selprof_channel *channel;
} listener;

static bool must_stop(void)
{
    return __atomic_load_n(&listener.must_stop, __ATOMIC_SEQ_CST);
}

/* Whoever stops the listener holds the lock, so it may not wait for that. */
static bool lock_between_forks(void)
{
    const struct timespec nap = {0, NAP_NS};
    for (; !must_stop(); KERNEL(clock_nanosleep, CLOCK_MONOTONIC, 0, &nap)) {
        if (!selprof_try_lock())
            continue;
        if (!__atomic_load_n(&listener.forks, __ATOMIC_ACQUIRE))
            return true;
        port_unlock();
    }
    return false;
}

static long write_catalogs(long file, struct selprof_channel *channel)
{
    long error = 0;
    channel->catalog_size = 0;
    channel->loads = selprof_choice.loads;
    for (const struct selprof_standby_module *module = NULL;
         !error && (module = selprof_next_standby_module(module));) {
        channel->catalog_size += module->catalog_end - module->catalog;
        error = selprof_write_all(file, module->catalog, module->catalog_end - module->catalog);
    }
    return error;
}

static long switch_modules(const struct selprof_switch *switches, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (switches[i].mode > SELPROF_SWITCH_TRACE ||
            switches[i].metrics >> SELPROF_METRIC_COUNTER)
            return -EINVAL;
    }
    long error = 0;
    for (struct selprof_standby_module *module = NULL;
         (module = selprof_next_standby_module(module));) {
        int refusal = selprof_set_switches(module, switches, count);
        error = refusal ? -refusal : error;
    }
    return error;
}

static long obey(long file, struct selprof_channel request)
{
    if (request.loads != selprof_choice.loads)
        return -EAGAIN;
    if (request.catalog_size > INT32_MAX || request.switch_count > INT32_MAX)
        return -EINVAL;
    struct bytes selection;
    struct bytes switches = {0};
    long error = read_bytes(file, request.catalog_size, &selection);
    if (!error)
        error = read_bytes(file, request.switch_count * sizeof(struct selprof_switch), &switches);
    if (!error && selection.size && (selection.size < 3 || selection.start[selection.size - 1]))
        error = -EINVAL;
    if (!error)
        error = switch_modules((const struct selprof_switch *)switches.start,
                               switches.start ? request.switch_count : 0);
    if (!error && selection.size) {
        struct bytes earlier = selprof_choice.selection;
        selprof_choice.selection = selection;
        selprof_choice.survey_budget = 0;
        selection = earlier;
    }
    selprof_choice.requests += !error;
    free_bytes(selection);
    free_bytes(switches);
    return error;
}

static void answer(long file, struct selprof_channel *channel)
{
    uint32_t asked = __atomic_load_n(&channel->asked, __ATOMIC_ACQUIRE);
    if (asked == channel->answered || !lock_between_forks())
        return;
    KERNEL(lseek, file, sizeof *channel, SEEK_SET);
    channel->error = -(channel->request == SELPROF_REQUEST_CATALOGS ? write_catalogs(file, channel)
                       : channel->request == SELPROF_REQUEST_SWITCH ? obey(file, *channel)
                                                                    : -EINVAL);
    port_unlock();
    __atomic_store_n(&channel->answered, asked, __ATOMIC_RELEASE);
    KERNEL(futex, &channel->answered, FUTEX_WAKE, INT32_MAX);
}

/* The seal keeps the mapping valid, and tells the command that the file is ready. */
static struct selprof_channel *map_channel(long file)
{
    if (file < 0 || KERNEL(fchmod, file, 0600) ||
        KERNEL(ftruncate, file, sizeof(struct selprof_channel)))
        return NULL;
    long memory = KERNEL(mmap, NULL, sizeof(struct selprof_channel), PROT_READ | PROT_WRITE,
                         MAP_SHARED, file, 0);
    if (has_failed(memory))
        return NULL;
    KERNEL(madvise, memory, sizeof(struct selprof_channel), MADV_DONTFORK);
    __atomic_store_n(&listener.channel, at_address(memory), __ATOMIC_SEQ_CST);
    return KERNEL(fcntl, file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) ? NULL
                                                                         : at_address(memory);
}

static void run_listener(void)
{
    long file = selprof_take_own_descriptors()
                    ? KERNEL(memfd_create, SELPROF_CHANNEL_NAME, MFD_ALLOW_SEALING)
                    : -ENOSYS;
    struct selprof_channel *channel = map_channel(file);
    long state_file = channel ? selprof_detach_listener() : -1;
    int status = 0;
    uint64_t ns = listener.is_alert ? ALERT_WAIT_NS : FIRST_WAIT_NS;
    while (channel) {
        uint32_t rung = __atomic_load_n(&channel->doorbell, __ATOMIC_SEQ_CST);
        answer(file, channel);
        if (must_stop())
            break;
        const struct timespec wait = {(time_t)(ns / BILLION), (long)(ns % BILLION)};
        long result = KERNEL(futex, &channel->doorbell, FUTEX_WAIT, rung, &wait);
        if (result == -ENOSYS)
            break;
        if (result != -ETIMEDOUT)
            continue;
        if (selprof_is_last_thread(state_file, &status) || (state_file < 0 && listener.is_alert))
            break;
        ns = ns * WAIT_GROWTH < LONGEST_WAIT_NS ? ns * WAIT_GROWTH : LONGEST_WAIT_NS;
    }
    /* The last thread's status is the process's. */
    KERNEL(exit, status);
}

/* These two need the lock. Without inline probes, a raw thread may make no call that can fail. */
static void launch(void)
{
    listener.must_stop = false;
    if (PORT_HAS_INLINE_PROBES && IS_ALLOWED(futex, NULL, FUTEX_WAKE))
        selprof_launch(LISTENER, run_listener);
}

static void stop(void)
{
    __atomic_store_n(&listener.must_stop, true, __ATOMIC_SEQ_CST);
    struct selprof_channel *channel = __atomic_load_n(&listener.channel, __ATOMIC_SEQ_CST);
    if (channel) {
        __atomic_fetch_add(&channel->doorbell, 1, __ATOMIC_SEQ_CST);
        KERNEL(futex, &channel->doorbell, FUTEX_WAKE, INT32_MAX);
    }
    selprof_await_departure(LISTENER);
    if (listener.channel)
        KERNEL(munmap, listener.channel, sizeof *listener.channel);
    listener.channel = NULL;
}

static bool is_wanted_here(void)
{
    return listener.pid && listener.pid == (uint32_t)KERNEL(getpid);
}

void selprof_start_listener(void)
{
    port_lock();
    listener.pid = KERNEL(getpid);
    launch();
    port_unlock();
}

void selprof_pause_listener(void)
{
    port_lock();
    if (is_wanted_here() && !listener.pauses++)
        stop();
    port_unlock();
}

void selprof_resume_listener(void)
{
    port_lock();
    if (is_wanted_here() && listener.pauses && !--listener.pauses)
        launch();
    port_unlock();
}

void selprof_alert_listener(void)
{
    selprof_pause_listener();
    listener.is_alert = true;
    selprof_resume_listener();
}

void selprof_hold_listener_for_fork(void)
{
    __atomic_fetch_add(&listener.forks, 1, __ATOMIC_RELAXED);
}

void selprof_release_listener(bool is_child)
{
    if (!is_child) {
        __atomic_fetch_sub(&listener.forks, 1, __ATOMIC_RELEASE);
        return;
    }
    listener.pauses = listener.forks = 0;
    listener.is_alert = false;
    listener.channel = NULL;
    if (listener.pid)
        selprof_start_listener();
}
