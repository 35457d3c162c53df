/* The clock: the cycle counter where the kernel trusts it, else the system's. */
#include <errno.h>
#include <link.h>
#include <sys/auxv.h>
#include <time.h>

#include "runtime/linux/system.h"

bool selprof_has_cycle_counter;
static struct instant last_reading, last_with_cycles;
static struct instant measured; /* the sum of the stretches between readings */
static uint64_t widest_reading; /* in ticks */
static bool is_updating;
static void (*kernel_clock)(void);

/* Not through libc, where a library that fakes the time could answer. */
uint64_t selprof_kernel_ns(clockid_t clock)
{
    struct timespec now = {0};
    KERNEL(clock_gettime, clock, &now);
    return ns_of(now);
}

static bool is_named_clock(const char *symbol)
{
    const char *rest = selprof_after(symbol, "__vdso_clock_gettime");
    rest = rest ? rest : selprof_after(symbol, "__kernel_clock_gettime");
    return rest && !*rest;
}

/* The kernel's own clock_gettime. libc's may be replaced by the program's, which may have probes.
 */
static void (*find_kernel_clock(void))(void)
{
    int kept_errno = errno;
    const char *image = at_address(LIBC(getauxval, AT_SYSINFO_EHDR, 0));
    errno = kept_errno;
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)image;
    for (int i = 0; image && i < header->e_shnum; i++) {
        const ElfW(Shdr) *sections = (const ElfW(Shdr) *)(image + header->e_shoff);
        const ElfW(Sym) *symbols = (const ElfW(Sym) *)(image + sections[i].sh_offset);
        size_t count =
            sections[i].sh_type == SHT_DYNSYM ? sections[i].sh_size / sizeof *symbols : 0;
        while (count--) {
            const char *names = image + sections[sections[i].sh_link].sh_offset;
            if (is_named_clock(names + symbols[count].st_name))
                return (void (*)(void))(image + symbols[count].st_value);
        }
    }
    return NULL;
}

/* The kernel's fast clock reads the cycle counter too. Where the system call is refused as well,
 * time stands still. */
static uint64_t clock_without_cycles(void)
{
    uint64_t now = selprof_kernel_ns(CLOCK_MONOTONIC);
    uint64_t ns = now > last_with_cycles.ns ? now - last_with_cycles.ns : 0;
    return last_with_cycles.ticks + ticks_in(ns);
}

void selprof_give_up_cycles(struct instant last)
{
    if (!selprof_profile)
        return;
    last_with_cycles = last;
    selprof_has_cycle_counter = selprof_fast_path_is_safe = false;
}

uint64_t selprof_system_clock(void)
{
    if (last_with_cycles.ticks)
        return clock_without_cycles();
    if (!kernel_clock)
        return selprof_kernel_ns(CLOCK_MONOTONIC);
    struct timespec now = {0};
    LIBC(kernel_clock, CLOCK_MONOTONIC, &now);
    return ns_of(now);
}

uint64_t selprof_unix_ns(void)
{
    return selprof_kernel_ns(CLOCK_REALTIME);
}

/* The same moment on both clocks: the closest of a few tries. */
struct instant selprof_read_clocks(void)
{
    struct instant best = {0};
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < 3; i++) {
        uint64_t before = port_clock();
        uint64_t ns = selprof_kernel_ns(CLOCK_MONOTONIC);
        uint64_t span = port_clock() - before;
        if (span < least) {
            least = span;
            best = (struct instant){before + span / 2, ns};
        }
    }
    widest_reading = least > widest_reading ? least : widest_reading;
    return best;
}

void selprof_choose_clock(void)
{
    const char *choice = selprof_environment("SELPROF_CLOCK");
    selprof_has_cycle_counter =
        !(choice && selprof_after(choice, "system")) && selprof_can_trust_cycles();
    if (selprof_has_cycle_counter)
        last_reading = selprof_read_clocks();
    else
        kernel_clock = find_kernel_clock();
}

/* The counter may run on, or start again, while the machine is suspended and the kernel's clock
 * stands. A stretch with that in it shows by its rate, and is left out. */
static bool fits_rate(struct instant stretch, uint64_t ns_per_tick)
{
    enum { STEP_NS = 500, SLEW_SHARE = 512 };
    uint64_t expected_ns = ns_at_rate(stretch.ticks, ns_per_tick);
    uint64_t off = expected_ns > stretch.ns ? expected_ns - stretch.ns : stretch.ns - expected_ns;
    uint64_t reading_ns = ns_at_rate(widest_reading, ns_per_tick) + STEP_NS;
    return off <= stretch.ns / SLEW_SHARE + (stretch.ns / measured.ns + 2) * reading_ns;
}

/* Making the file takes long enough for a first rate within about 0.1%; later calls refine it. */
void selprof_update_clock_rate(struct selprof_header *header)
{
    if (!last_reading.ticks) {
        header->ns_per_tick = 1 << SELPROF_FRACTION_BITS;
        return;
    }
    /* The sampler and an ending thread may both come here. */
    if (__atomic_exchange_n(&is_updating, true, __ATOMIC_ACQUIRE))
        return;
    struct instant now = selprof_read_clocks();
    if (now.ns > last_reading.ns) { /* not if a filter refuses the call */
        struct instant stretch = {now.ticks - last_reading.ticks, now.ns - last_reading.ns};
        if (!measured.ns || fits_rate(stretch, header->ns_per_tick))
            measured = (struct instant){measured.ticks + stretch.ticks, measured.ns + stretch.ns};
        last_reading = now;
        struct instant sum = measured;
        for (; sum.ns >> (64 - SELPROF_FRACTION_BITS); sum.ns /= 2)
            sum.ticks /= 2;
        header->ns_per_tick = (sum.ns << SELPROF_FRACTION_BITS) / (sum.ticks ? sum.ticks : 1);
    }
    __atomic_store_n(&is_updating, false, __ATOMIC_RELEASE);
}
