/* The emulated Cortex-M boards of qemu-system-arm. Run with -semihosting. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __ARM_ARCH_6M__
#define BOARD_HERTZ 16000000
#else
#define BOARD_HERTZ 25000000
#endif

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define BOARD_REGISTER(address) (*(volatile uint32_t *)(address))

/* Have SysTick_Handler called once in so many cycles; 0 stops that. */
void board_start_ticks(uint32_t cycles);

/* Two write callbacks: one to the first UART, and one to the host's file firmware.selprof. */
void board_write_uart(const void *bytes, size_t size);
void board_write_file(const void *bytes, size_t size);

/* End QEMU with this status, as a return from main() does. */
__attribute__((noreturn)) void board_exit(int status);

void NMI_Handler(void);
void HardFault_Handler(void);
void SVC_Handler(void);
void PendSV_Handler(void);
void SysTick_Handler(void);
void IRQ0_Handler(void);

#ifdef __cplusplus
}
#endif

#endif
