/* A scheduler as small RTOSes have it: a timer asks for PendSV, and that changes the stack. */
#include "fixture.h"

SELPROF_FIRMWARE(4096, SELPROF_SYSTICK, BOARD_HERTZ);

enum { TASKS = 3, STACK_WORDS = 256, ROUNDS = 500, SAVED_WORDS = 16, THUMB_STATE = 1 << 24 };

static struct task {
    const char *name;
    uint32_t *saved;
    uint32_t stack[STACK_WORDS] __attribute__((aligned(8)));
} tasks[TASKS] = {{.name = "idle"}, {.name = "sensor"}, {.name = "logger"}};

static unsigned running;
static volatile unsigned finished[TASKS], switches;

static void shared(void)
{
    spin(1000);
}

static void sense(void)
{
    shared();
}

static void store(void)
{
    shared();
    shared();
}

static void sensor(void)
{
    for (int i = 0; i < ROUNDS; i++)
        sense();
    for (;;)
        finished[1] = 1;
}

static void logger(void)
{
    for (int i = 0; i < ROUNDS; i++)
        store();
    for (;;)
        finished[2] = 1;
}

UNSELECTED void write_slowly(const void *bytes, size_t size)
{
    spin(9000);
    board_write_file(bytes, size);
}

static void idle(void)
{
#ifdef SENDS_EARLY
    spin(SENDS_EARLY);
    selprof_write(write_slowly);
    board_exit(0);
#endif
    while (!finished[1] || !finished[2])
        continue;
    selprof_end_task(&tasks[1]);
    selprof_write(board_write_file);
    board_exit(switches > 100 ? 0 : 1);
}

__attribute__((used)) static uint32_t *schedule(uint32_t *saved)
{
    if (switches++)
        tasks[running].saved = saved;
    running = (running + 1) % TASKS;
    selprof_switch_task(&tasks[running], tasks[running].name);
    return tasks[running].saved;
}

__attribute__((naked)) void PendSV_Handler(void)
{
    __asm__("mrs r0, psp; stmdb r0!, {r4-r11}; bl schedule; ldmia r0!, {r4-r11}; msr psp, r0;"
            "mvn lr, #2; bx lr");
}

void SysTick_Handler(void)
{
    selprof_tick();
    ICSR = PEND_PENDSV;
}

int main(void)
{
    static void (*const bodies[TASKS])(void) = {idle, sensor, logger};
    for (int i = 0; i < TASKS; i++) {
        uint32_t *top = tasks[i].stack + STACK_WORDS;
        top[-1] = THUMB_STATE;
        top[-2] = (uintptr_t)bodies[i] & ~1U;
        tasks[i].saved = top - SAVED_WORDS;
    }
    __asm__ volatile("msr psp, %0" : : "r"(tasks[0].saved));
    board_start_ticks(20011);
    for (;;)
        continue;
}
