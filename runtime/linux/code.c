/* Making the program's code writable for a moment. It stays executable, as other threads run in it.
 */
#include <sys/mman.h>

#include "runtime/linux/system.h"

uintptr_t selprof_page_size;

/* Whole pages; empty while all code is closed. */
static struct address_range writable;

int port_open_code(struct address_range range)
{
    if (!PORT_HAS_INLINE_PROBES) /* its points are flags */
        return 0;
    uintptr_t low = range.low & -selprof_page_size;
    writable = (struct address_range){low, range.low + range.size - low};
    long result = KERNEL(mprotect, writable.low, writable.size, PROT_READ | PROT_WRITE | PROT_EXEC);
    if (result) /* it may have changed a part */
        port_close_code();
    return (int)-result;
}

void port_close_code(void)
{
    if (writable.size)
        KERNEL(mprotect, writable.low, writable.size, PROT_READ | PROT_EXEC);
    writable.size = 0;
}
