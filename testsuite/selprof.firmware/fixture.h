/* What the firmware fixtures share. None of it is ever selected. */
#ifndef SELPROF_TESTSUITE_FIRMWARE_FIXTURE_H
#define SELPROF_TESTSUITE_FIRMWARE_FIXTURE_H

#include <selprof_firmware.h>

#include "board.h"

#define UNSELECTED __attribute__((no_instrument_function, unused)) static

#define ICSR BOARD_REGISTER(0xe000ed04)
enum { PEND_PENDSV = 1 << 28 };
#define PEND_NMI 0x80000000U

/* A clock of milliseconds that moves only when the program says so. */
static volatile uint32_t milliseconds;

UNSELECTED uint32_t stepped_clock(void)
{
    return milliseconds;
}

UNSELECTED void spend(uint32_t time)
{
    milliseconds = milliseconds + time;
}

UNSELECTED void await_exception(void)
{
    __asm__ volatile("dsb\n\tisb" : : : "memory");
}

/* Two instructions a turn. */
UNSELECTED void spin(uint32_t turns)
{
    __asm__ volatile(".syntax unified\n1: subs %0, #1\n\tbne 1b" : "+l"(turns) : : "cc");
}

#endif
