#include "board.h"

#define CPACR BOARD_REGISTER(0xe000ed88)
#define SYST_CSR BOARD_REGISTER(0xe000e010)
#define SYST_RVR BOARD_REGISTER(0xe000e014)
#define SYST_CVR BOARD_REGISTER(0xe000e018)

enum semihosting_call { SYS_OPEN = 1, SYS_WRITE = 5, SYS_EXIT_EXTENDED = 0x20 };

static int ask_host(enum semihosting_call call, uintptr_t first, uintptr_t second, uintptr_t third)
{
    const uintptr_t arguments[] = {first, second, third};
    register int r0 __asm__("r0") = call;
    register const uintptr_t *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

void board_exit(int status)
{
    enum { APPLICATION_EXIT = 0x20026 };
    for (;;)
        ask_host(SYS_EXIT_EXTENDED, APPLICATION_EXIT, status, 0);
}

void board_write_file(const void *bytes, size_t size)
{
    enum { WRITE_BINARY = 5 };
    static const char name[] = "firmware.selprof";
    static int file;
    if (!file)
        file = ask_host(SYS_OPEN, (uintptr_t)name, WRITE_BINARY, sizeof name - 1);
    ask_host(SYS_WRITE, file, (uintptr_t)bytes, size);
}

#ifdef __ARM_ARCH_6M__
/* The UART of an nRF51. */
static void send_byte(uint8_t byte)
{
    BOARD_REGISTER(0x40002500) = 4; /* enable */
    BOARD_REGISTER(0x40002008) = 1; /* start sending */
    BOARD_REGISTER(0x4000211c) = 0;
    BOARD_REGISTER(0x4000251c) = byte;
    while (!BOARD_REGISTER(0x4000211c))
        continue;
}
#else
/* The UART of Arm's CMSDK. */
static void send_byte(uint8_t byte)
{
    BOARD_REGISTER(0x40004010) = BOARD_HERTZ / 115200;
    BOARD_REGISTER(0x40004008) = 1; /* enable sending */
    while (BOARD_REGISTER(0x40004004) & 1)
        continue;
    BOARD_REGISTER(0x40004000) = byte;
}
#endif

void board_write_uart(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        send_byte(((const uint8_t *)bytes)[i]);
}

void board_start_ticks(uint32_t cycles)
{
    enum { ON_WITH_INTERRUPT_AT_CORE_CLOCK = 7 };
    SYST_CSR = 0;
    if (cycles) {
        SYST_RVR = cycles - 1;
        SYST_CVR = 0;
        SYST_CSR = ON_WITH_INTERRUPT_AT_CORE_CLOCK;
    }
}

extern uint32_t data[], data_end[], data_in_flash[], bss[], bss_end[], stack_top[];
extern void (*constructors[])(void), (*constructors_end[])(void);
int main(void);

static void prepare_memory(void)
{
    for (volatile uint32_t *word = data; word < data_end; word++)
        *word = data_in_flash[word - data];
    for (volatile uint32_t *word = bss; word < bss_end; word++)
        *word = 0;
}

void Reset_Handler(void)
{
#ifdef __ARM_FP
    CPACR |= 0xf << 20;
    __asm__ volatile("dsb\n\tisb" : : : "memory");
#endif
    prepare_memory();
    for (void (**constructor)(void) = constructors; constructor < constructors_end; constructor++)
        (*constructor)();
    board_exit(main());
}

static void unexpected(void)
{
    board_exit(99);
}

#define HANDLER(name) __attribute__((weak, alias("unexpected"))) void name(void)
HANDLER(NMI_Handler);
HANDLER(HardFault_Handler);
HANDLER(SVC_Handler);
HANDLER(PendSV_Handler);
HANDLER(SysTick_Handler);
HANDLER(IRQ0_Handler);

__attribute__((used, section(".vectors"))) static void (*const vectors[])(void) = {
    [0] = (void (*)(void))stack_top, [1] = Reset_Handler, [2] = NMI_Handler,
    [3] = HardFault_Handler,         [11] = SVC_Handler,  [14] = PendSV_Handler,
    [15] = SysTick_Handler,          [16] = IRQ0_Handler};
