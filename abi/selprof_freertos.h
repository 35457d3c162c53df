/* Tells selprof of FreeRTOS's tasks, ticks and interrupts. Put this at the end of FreeRTOSConfig.h:
 *
 *     #if __has_include(<selprof_freertos.h>)
 *     #include <selprof_freertos.h>
 *     #endif
 */
#if !defined SELPROF_FREERTOS_H && !defined __ASSEMBLER__
#define SELPROF_FREERTOS_H

#include "selprof_firmware.h"

#if defined traceTASK_SWITCHED_IN || defined traceTASK_DELETE ||                           \
    defined traceTASK_INCREMENT_TICK || defined traceISR_ENTER || defined traceISR_EXIT || \
    defined traceISR_EXIT_TO_SCHEDULER
#error \
    "another tool has FreeRTOS's trace macros; leave it out, or add the calls below to its macros"
#endif

/* It is called after the first switch is announced, and never returns. With probes it would seem
 * to be the first task's caller. FreeRTOS's own declaration follows this one. */
#pragma GCC diagnostic ignored "-Wredundant-decls"
#ifdef __cplusplus
extern "C" {
#endif
long xPortStartScheduler(void) __attribute__((no_instrument_function));
#ifdef __cplusplus
}
#endif

/* Only the ports with an MPU have this function. */
static long selprof_is_task_privileged(void)
    __attribute__((weakref("xPortIsTaskPrivileged"), unused));

#define traceTASK_SWITCHED_IN()                                          \
    do {                                                                 \
        selprof_switch_task(pxCurrentTCB, pxCurrentTCB->pcTaskName);     \
        if (selprof_is_task_privileged && !selprof_is_task_privileged()) \
            selprof_note_unprivileged();                                 \
    } while (0)
#define traceTASK_DELETE(task) selprof_end_task(task)
#define traceTASK_INCREMENT_TICK(count) selprof_tick()

/* From version 11 on, the ports have these in SysTick's handler and in portYIELD_FROM_ISR. */
#define traceISR_ENTER() selprof_enter_interrupt()
#define traceISR_EXIT() selprof_leave_interrupt()
#define traceISR_EXIT_TO_SCHEDULER() selprof_leave_interrupt()

#endif
