/* Probes that are switched at run time. */
#include "runtime/baremetal/counters.h"
#include "runtime/baremetal/probes.h"

EXPORTED uint32_t SELPROF_SYMBOL(firmware_standby)(uint64_t *counter, uint32_t key)
{
    /* A debugger may want to call it, so it must survive --gc-sections. */
    __asm__(".reloc ., R_ARM_NONE, selprof_reset");
    uint32_t mode = is_privileged() ? *(uint8_t *)counter : SELPROF_SWITCH_OFF;
    if (mode == SELPROF_SWITCH_OFF)
        return 0;
    if (mode == SELPROF_SWITCH_TRACE)
        return selprof_enter_slowly(key, SELPROF_PATH_TRACED);
    if (mode != SELPROF_SWITCH_COUNT)
        return SELPROF_SYMBOL(firmware_enter)(key);
    SELPROF_SYMBOL(firmware_add)(counter, !(key & SELPROF_KEY_RESUMED));
    return 0;
}

EXPORTED void SELPROF_SYMBOL(firmware_add_if_on)(uint64_t *counter, const uint8_t *mode,
                                                 uint64_t calls)
{
    if (is_privileged() && *mode != SELPROF_SWITCH_OFF)
        SELPROF_SYMBOL(firmware_add)(counter, calls);
}

/* The bytes are a mode for each standby counter, and a checksum of the counted section and them. */
EXPORTED int selprof_select(const void *bytes, size_t size)
{
    const uint8_t *modes = bytes;
    size_t count = 0;
    for (const struct selprof_firmware_counted *each = counted; each < counted_end; each++)
        count += is_standby(each);
    if (size != count + sizeof(uint32_t))
        return -1;
    uint32_t sum = selprof_firmware_checksum(0, counted, (counted_end - counted) * sizeof *counted);
    sum = selprof_firmware_checksum(sum, modes, count);
    for (; count < size; count++, sum >>= 8)
        if (modes[count] != (uint8_t)sum)
            return -1;
    for (const struct selprof_firmware_counted *each = counted; each < counted_end; each++)
        if (is_standby(each))
            *(volatile uint8_t *)counter_of(each) = *modes++;
    return 0;
}
