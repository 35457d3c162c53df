#include "runtime/linux/bus_errors.h"

#include <ucontext.h>

/* A fault kills a thread that blocks its signal. So a signal that Linux never sends is blocked in
 * place of SIGBUS. That mark passes to new threads, and through handlers and jumps, by itself. */
#ifdef SIGSTKFLT
#define STAND_IN SIGNAL_BIT(SIGSTKFLT)
#else
#define STAND_IN SIGNAL_BIT(SIGEMT)
#endif
#define BUS SIGNAL_BIT(SIGBUS)

/* Libc's own, whatever stands in front of it. */
int libc_sigaction(int, const struct sigaction *, struct sigaction *) __asm__("__sigaction");

bool selprof_catches_bus_errors;
static bool (*mend_fault)(uintptr_t address);
LARGE static struct sigaction programs_action; /* under the short lock */

uint64_t selprof_real_mask(uint64_t mask)
{
    return (mask & ~(BUS | STAND_IN)) | (mask & BUS ? STAND_IN : 0);
}

/* A program blocks the stand-in only along with all the other signals, such as SIGPWR. If it spares
 * SIGSEGV then, it spares SIGBUS too, also in a mask that no wrapper saw. */
uint64_t selprof_apparent_mask(uint64_t mask)
{
    bool blocks_all = mask & SIGNAL_BIT(SIGPWR);
    if (mask & STAND_IN && (!blocks_all || mask & SIGNAL_BIT(SIGSEGV)))
        mask |= BUS;
    return blocks_all ? mask | STAND_IN : mask & ~STAND_IN;
}

static bool has_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

/* Given a thread's own number, the kernel lets it keep the sender's details. */
static void send_again(siginfo_t *info, bool is_for_thread)
{
    long pid = KERNEL(getpid), tid = KERNEL(gettid);
    if (is_for_thread)
        KERNEL(rt_tgsigqueueinfo, pid, tid, SIGBUS, info);
    else
        KERNEL(rt_sigqueueinfo, tid, SIGBUS, info);
}

static void end_by_default(siginfo_t *info)
{
    static const uint64_t default_action[4];
    KERNEL(rt_sigaction, SIGBUS, default_action, NULL, sizeof(uint64_t));
    send_again(info, true);
}

static void on_bus_error(int number, siginfo_t *info, void *context)
{
    if (info->si_code == BUS_ADRERR && mend_fault((uintptr_t)info->si_addr))
        return;
    uint64_t *interrupted = mask_in(&((ucontext_t *)context)->uc_sigmask);
    bool is_fault = info->si_code > 0 && info->si_code != BUS_MCEERR_AO;
    bool is_blocked = selprof_apparent_mask(*interrupted) & BUS;
    if (is_blocked && !is_fault) { /* it stays pending, or goes to another thread */
        *interrupted |= BUS;
        send_again(info, info->si_code == SI_TKILL);
        return;
    }
    selprof_take_short_lock();
    struct sigaction action = programs_action;
    if (has_handler(&action) && action.sa_flags & SA_RESETHAND)
        programs_action.sa_handler = SIG_DFL;
    selprof_drop_short_lock();
    if (action.sa_handler == SIG_IGN && !is_fault)
        return;
    if (is_blocked || !has_handler(&action)) {
        end_by_default(info);
        return;
    }
    uint64_t added = *mask_in(&action.sa_mask) | (action.sa_flags & SA_NODEFER ? 0 : BUS);
    port_restore_signals(*interrupted | selprof_real_mask(added));
    action.sa_sigaction(number, info, context);
}

static void install(void)
{
    LARGE static struct sigaction own;
    int flags = SA_ONSTACK | SA_RESTART;
    own.sa_sigaction = on_bus_error;
    own.sa_flags =
        SA_SIGINFO | (has_handler(&programs_action) ? programs_action.sa_flags & flags : flags);
    *mask_in(&own.sa_mask) = UINT64_MAX;
    libc_sigaction(SIGBUS, &own, NULL);
}

void selprof_exchange_bus_action(const struct sigaction *wanted, struct sigaction *old)
{
    /* The child of a vfork has actions of its own, but its parent's memory. */
    if (selprof_profile && !is_own_process()) {
        libc_sigaction(SIGBUS, wanted, old);
        if (old && old->sa_sigaction == on_bus_error)
            *old = programs_action;
        return;
    }
    struct sigaction next = wanted ? *wanted : (struct sigaction){0};
    uint64_t mask = port_block_signals();
    selprof_take_short_lock();
    struct sigaction previous = programs_action;
    if (wanted) {
        programs_action = next;
        install();
    }
    selprof_drop_short_lock();
    port_restore_signals(mask);
    if (old)
        *old = previous;
}

static void take_over(void)
{
    LARGE static struct sigaction other;
    libc_sigaction(SIGBUS, NULL, &programs_action);
    install();
    /* Libc refuses the two that follow the standard signals, and would set errno. */
    for (int number = 1; number < NSIG; number += number == __SIGRTMIN - 1 ? 3 : 1) {
        if (number != SIGBUS && !libc_sigaction(number, NULL, &other) && has_handler(&other) &&
            *mask_in(&other.sa_mask) & BUS) {
            *mask_in(&other.sa_mask) = selprof_real_mask(*mask_in(&other.sa_mask));
            libc_sigaction(number, &other, NULL);
        }
    }
}

void selprof_catch_bus_errors(bool (*mend)(uintptr_t address))
{
    if (selprof_catches_bus_errors || !IS_ALLOWED(rt_sigaction, SIGBUS))
        return;
    mend_fault = mend;
    LIBC(take_over, 0, 0);
    __atomic_store_n(&selprof_catches_bus_errors, true, __ATOMIC_RELEASE);
    port_block_signals(); /* now all but this one */
}
