/* Globs, exclusions and re-inclusions: the last matching line wins, a name is
   matched whole, and unselected functions are skipped when finding a caller. */
#include <stdio.h>

static unsigned hash_mix(unsigned h)
{
    return h * 31 + 7;
}
static unsigned hash_debug_check(unsigned h)
{
    return hash_mix(h) & 1;
}
static unsigned hash_debug_dump(unsigned h)
{
    return hash_mix(h) >> 4;
}
static unsigned rehash_all(unsigned h)
{
    return hash_mix(hash_mix(h));
}
unsigned hash_never_called(unsigned h)
{
    return h;
}

static unsigned hash_insert(unsigned h)
{
    return rehash_all(h) + hash_debug_check(h) + hash_debug_dump(h);
}

int main(void)
{
    unsigned h = 1;
    for (int i = 0; i < 6; i++)
        h = hash_insert(h);
    printf("%u\n", h);
    return 0;
}
