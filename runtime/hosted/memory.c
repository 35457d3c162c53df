#include "runtime/memory.h"

typedef size_t __attribute__((may_alias, aligned(1))) word;

void selprof_copy(void *to, const void *from, size_t size)
{
    size_t done = 0;
    for (; done + sizeof(word) <= size; done += sizeof(word))
        *(word *)((char *)to + done) = *(const word *)((const char *)from + done);
    for (; done < size; done++)
        ((char *)to)[done] = ((const char *)from)[done];
}

bool selprof_same(const void *one, const void *other, size_t size)
{
    size_t done = 0;
    while (done + sizeof(word) <= size &&
           *(const word *)((const char *)one + done) == *(const word *)((const char *)other + done))
        done += sizeof(word);
    while (done < size && ((const char *)one)[done] == ((const char *)other)[done])
        done++;
    return done == size;
}
