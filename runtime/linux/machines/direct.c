#include <linux/futex.h>

#include "runtime/linux/system.h"

bool selprof_may_clone(void)
{
    return true;
}

void selprof_sleep(const uint32_t *word, const struct timespec *time)
{
    KERNEL(futex, word, FUTEX_WAIT_PRIVATE, 0, time);
}

bool selprof_may_sleep(void)
{
    return IS_ALLOWED(futex, NULL, FUTEX_WAIT_PRIVATE);
}
