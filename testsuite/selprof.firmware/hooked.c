/* Own probes that call say(), which is selected in another file. A START probe that is in the midst
 * of that gets an interrupt, and then lets a task on a lower stack run. Both have probes too. */
#include "fixture.h"

#ifdef ANNOUNCES
SELPROF_FIRMWARE(1024, SELPROF_CLOCK(stepped_clock, 32), 1000);
#else
#define selprof_switch_task(task, name)
#endif

void say(const char *word);

static uint64_t stacks[2][128];
static volatile int stage;

UNSELECTED __attribute__((naked)) void run_on(uint64_t *top __attribute__((unused)),
                                              void (*body)(void) __attribute__((unused)))
{
    __asm__(
        "push {r4, r5, r6, lr}; mrs r5, control; mrs r4, psp; msr psp, r0; movs r0, #2;"
        "msr control, r0; isb; blx r1; msr psp, r4; msr control, r5; isb; pop {r4, r5, r6, pc}");
}

static void handled(void)
{
}

__attribute__((no_instrument_function)) void PendSV_Handler(void)
{
    handled();
}

static void other_task(void)
{
}

__attribute__((no_instrument_function)) static void interfere(void)
{
    ICSR = PEND_PENDSV;
    await_exception();
    selprof_switch_task(stacks[0], "other");
    run_on(stacks[0] + 128, other_task);
    selprof_switch_task(stacks[1], "first");
#ifdef ANNOUNCES
    say("resumed");
#endif
}

static void (*volatile once)(void);

void start(void)
{
#ifdef ANNOUNCES
    volatile char line[200];
    line[0] = 0;
    (void)line[0];
#endif
    say("(");
    void (*action)(void) = once;
    once = NULL;
    if (action)
        action();
    stage++;
}

void finish(void)
{
    say(")");
}

static void first_task(void)
{
}

int main(void)
{
    say("hello");
    once = interfere;
    selprof_switch_task(stacks[1], "first");
    run_on(stacks[1] + 128, first_task);
    return stage != 4;
}
