/* Linked with tiny.c and elsewhere.c into a position-independent program, this has the kernel count
 * the entries and returns of tiny(). The program fails if the kernel does not allow that. */
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

unsigned long tiny(unsigned long value);
extern const char image_start[] __asm__("__ehdr_start");

__attribute__((constructor)) static void attach(void)
{
    char type[16];
    FILE *file = fopen("/sys/bus/event_source/devices/uprobe/type", "r");
    if (!file || !fgets(type, sizeof type, file))
        exit(1);
    fclose(file);
    for (unsigned is_return = 0; is_return < 2; is_return++) {
        struct perf_event_attr event = {.type = strtoul(type, NULL, 10),
                                        .size = sizeof event,
                                        .config = is_return,
                                        .inherit = 1,
                                        .uprobe_path = (uintptr_t) "/proc/self/exe",
                                        .probe_offset = (uintptr_t)tiny - (uintptr_t)image_start};
        if (syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) < 0)
            exit(1);
    }
}
