#include "runtime/memory.h"

void selprof_copy(void *to, const void *from, size_t size)
{
    typedef size_t __attribute__((may_alias, aligned(1))) word;
    size_t done = 0;
    for (; done + sizeof(word) <= size; done += sizeof(word))
        *(word *)((char *)to + done) = *(const word *)((const char *)from + done);
    for (; done < size; done++)
        ((char *)to)[done] = ((const char *)from)[done];
}

bool selprof_same(const void *one, const void *other, size_t size)
{
    size_t done = 0;
    while (done < size && ((const char *)one)[done] == ((const char *)other)[done])
        done++;
    return done == size;
}
