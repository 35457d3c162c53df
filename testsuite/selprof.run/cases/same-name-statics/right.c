/* One of three static functions called step; this one is selected. */
static int step(int n)
{
    return n * 2;
}

int run_right(int n)
{
    for (int i = 0; i < 7; i++)
        n = step(n);
    return n;
}
