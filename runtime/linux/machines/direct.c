#include <linux/futex.h>

#include "runtime/linux/system.h"

void selprof_rest(const uint32_t *word, const struct timespec *time)
{
    KERNEL(futex, word, FUTEX_WAIT_PRIVATE, 0, time);
}
