/* Nearly all the time goes to one load that misses the cache, in an inlined function. */
enum { CELLS = 1 << 24, STEPS = 1000000 };

static inline unsigned chase(const unsigned *cells, unsigned at)
{
    return cells[at];
}

__attribute__((noinline)) static unsigned walk(const unsigned *cells)
{
    unsigned at = 0;
    for (int i = 0; i < STEPS; i++)
        at = chase(cells, at);
    return at;
}

int main(void)
{
    static unsigned cells[CELLS];
    for (unsigned i = 0; i < CELLS; i++)
        cells[i] = (i * 1664525 + 1013904223) % CELLS;
    return walk(cells) >= CELLS;
}
