/* A preemptive scheduler that keeps its own account of its tasks' time, and prints their shares in
 * hundredths of a percent. It calls the runtime as FreeRTOS does, through the trace macros. */
#include "board.h"

#define UNSELECTED __attribute__((no_instrument_function)) static
#define ICSR BOARD_REGISTER(0xe000ed04)
#define TIMER_CONTROL BOARD_REGISTER(0x40000000)
#define TIMER_VALUE BOARD_REGISTER(0x40000004)
#define TIMER_RELOAD BOARD_REGISTER(0x40000008)

UNSELECTED uint32_t read_timer(void)
{
    return ~TIMER_VALUE;
}

#if __has_include(<selprof_freertos.h>)
#ifdef FORGETS_HOOKS
#include <selprof_firmware.h>
#else
#include <selprof_freertos.h>
#endif
#ifndef CLOCK
#define CLOCK SELPROF_CLOCK(read_timer, 32)
#endif
#ifndef BYTES
#define BYTES 8192
#endif
SELPROF_FIRMWARE(BYTES, CLOCK, BOARD_HERTZ);
#ifdef RING
SELPROF_TRACE(RING);
#endif
#else
#define selprof_write(write) (void)write
#endif

#ifndef traceTASK_SWITCHED_IN
#define traceTASK_SWITCHED_IN()
#define traceTASK_INCREMENT_TICK(count)
#define traceISR_ENTER()
#define traceISR_EXIT()
#endif

enum { IDLE, WORKER, CONTROL, TASKS };
enum { STACK_WORDS = 256, SAVED_WORDS = 16, THUMB_STATE = 1 << 24, PEND_PENDSV = 1 << 28 };
enum { TICK_CYCLES = 250000, JOBS = 20, JOB_TICKS = 5, CRUNCHES = 2000 };

static struct task {
    const char *pcTaskName;
    uint32_t *saved;
    volatile uint32_t wake;
    uint32_t time;
    uint32_t stack[STACK_WORDS] __attribute__((aligned(8)));
} tasks[TASKS] = {{.pcTaskName = "idle"}, {.pcTaskName = "worker"}, {.pcTaskName = "control"}},
  *pxCurrentTCB;

static volatile uint32_t ticks, jobs;
static uint32_t switched_at;

UNSELECTED void spin(uint32_t turns)
{
    __asm__ volatile(".syntax unified\n1: subs %0, #1\n\tbne 1b" : "+l"(turns) : : "cc");
}

#ifdef UNPRIVILEGED
long xPortIsTaskPrivileged(void)
{
    return pxCurrentTCB != &tasks[UNPRIVILEGED];
}
#endif

static void sleep_until(uint32_t tick)
{
    pxCurrentTCB->wake = tick;
    ICSR = PEND_PENDSV;
    __asm__ volatile("dsb\n\tisb" : : : "memory");
}

__attribute__((noinline)) static void crunch(void)
{
    spin(50);
}

/* It runs for 13.6 ms without its callees' probes, and so is always preempted. */
static void job(void)
{
    for (int i = 0; i < CRUNCHES; i++)
        crunch();
#ifdef FAULTS
    if (jobs == 3)
        __builtin_trap();
#endif
}

/* 1.28 ms. */
static void regulate(void)
{
    spin(10000);
}

static void worker(void)
{
    for (;; jobs++) {
        job();
        sleep_until((jobs + 1) * JOB_TICKS);
    }
}

static void control(void)
{
    for (;;) {
        regulate();
        sleep_until(ticks + 1);
    }
}

UNSELECTED void print(const char *text)
{
    while (*text)
        board_write_uart(text++, 1);
}

UNSELECTED void print_shares(void)
{
    tasks[IDLE].time += read_timer() - switched_at;
    uint32_t all = tasks[IDLE].time + tasks[WORKER].time + tasks[CONTROL].time;
    for (struct task *task = tasks; task < tasks + TASKS; task++) {
        uint32_t share = task->time / (all / 10000);
        print(task == tasks ? "\"task " : ", \"task ");
        print(task->pcTaskName);
        print("\": ");
        for (uint32_t digit = 1000; digit; digit /= 10)
            board_write_uart(&(char){(char)('0' + share / digit % 10)}, 1);
    }
}

UNSELECTED void send(const void *bytes, size_t size)
{
#ifdef SENDS_SLOWLY
    spin(size * 200 + 1);
#endif
    board_write_file(bytes, size);
}

static void idle(void)
{
    while (jobs < JOBS)
        continue;
#ifndef SENDS_SLOWLY
    board_start_ticks(0);
#endif
    print_shares();
    selprof_write(send);
    board_exit(0);
}

__attribute__((used, no_instrument_function)) static uint32_t *schedule(uint32_t *saved)
{
    uint32_t now = read_timer();
    if (pxCurrentTCB) {
        pxCurrentTCB->saved = saved;
        pxCurrentTCB->time += now - switched_at;
    }
    switched_at = now;
    for (pxCurrentTCB = &tasks[CONTROL]; pxCurrentTCB->wake > ticks;)
        pxCurrentTCB--;
    traceTASK_SWITCHED_IN();
    return pxCurrentTCB->saved;
}

__attribute__((naked)) void PendSV_Handler(void)
{
    __asm__("mrs r0, psp; stmdb r0!, {r4-r11}; bl schedule; ldmia r0!, {r4-r11}; msr psp, r0;"
            "mvn lr, #2; bx lr");
}

__attribute__((no_instrument_function)) void SysTick_Handler(void)
{
    traceISR_ENTER();
    traceTASK_INCREMENT_TICK(ticks);
    ticks++;
    ICSR = PEND_PENDSV;
    traceISR_EXIT();
}

void HardFault_Handler(void)
{
    selprof_write(board_write_file);
    board_exit(0);
}

__attribute__((no_instrument_function)) int main(void)
{
    static void (*const bodies[TASKS])(void) = {idle, worker, control};
    for (int i = 0; i < TASKS; i++) {
        uint32_t *top = tasks[i].stack + STACK_WORDS;
        top[-1] = THUMB_STATE;
        top[-2] = (uintptr_t)bodies[i] & ~1U;
        tasks[i].saved = top - SAVED_WORDS;
    }
    TIMER_RELOAD = UINT32_MAX;
    TIMER_CONTROL = 1;
    __asm__ volatile("msr psp, %0" : : "r"(tasks[0].saved));
    board_start_ticks(TICK_CYCLES);
    ICSR = PEND_PENDSV;
    for (;;)
        continue;
}
