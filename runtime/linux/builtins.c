/* What GCC calls to copy or clear a struct. port.mk renames these throughout the runtime: libc's
 * use vector registers, and the program's may have probes. */
#include "runtime/memory.h"

void *memcpy(void *to, const void *from, size_t size)
{
    selprof_copy(to, from, size);
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    while (size--)
        ((char *)to)[size] = (char)byte;
    return to;
}
